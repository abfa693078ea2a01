# At first the density differs from 1 by a few roundings, and its gradient is all that drives v.y.
grid x in 0..1 cells 24, y in 0..1 cells 24
field v = [0, 0]
field density = 1
dt(v) = -advect(v, v) - 25*grad(density) + 0.01*laplacian(v)
dt(density) = -div(v)
on boundary { v = [0, 0]; dn(density) = 0 }
on y.max: v = [1, 0]
every 1000 steps: if steps > 0 { stop }
integrate to 0.5
expect t == 0.5
