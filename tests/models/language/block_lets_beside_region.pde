# Beside an excluded region too, a block's let keeps the conditions that its fields had.
grid x in 0..1 cells 12, y in 0..1 cells 12
exclude pipe where (x - 0.5)^2 + (y - 0.5)^2 < 0.05

var wall = 1
field u = sin(3*x)*y^3
field twin = u
on boundary: u = wall
on boundary: twin = 1

at start {
  let w = u
  let doubled = 2*w
  u, wall = 0, 3
  expect laplacian(w) == laplacian(twin) and dx(doubled) == dx(2*twin) within 1e-11
  expect integral(dn(w), over = pipe) == integral(dn(twin), over = pipe) within 1e-11
}
