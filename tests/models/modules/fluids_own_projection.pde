# Beside an excluded region, a projection that is written out gives what `project` does.
grid x in 0..1 cells 24, y in 0..1 cells 24
exclude rock where norm(position - [0.5, 0.45]) < 0.15
field own on faces = [y^2, -1]
field built_in on faces = [y^2, -1]
field p
on boundary { own = [0, 0]; built_in = [0, 0]; dn(p) = 0 }

at start {
  solve p: laplacian(p) = div(own)
  own -= grad(p)
  project built_in: div(built_in) = 0
}
expect div(own) == 0 within 1e-6
expect own == built_in within 1e-7
