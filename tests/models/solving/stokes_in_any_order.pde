# Plane Poiseuille flow. Each equation finds the points of its unknown, wherever it is written.
grid x in 0..2 cells 8, y in 0..1 cells 16
field vel on faces = [0, 0]
field p
on y.min, y.max: vel = [0, 0]
on x.min, x.max { p = 8*(2 - x); dn(vel) = [0, 0] }

at start {
  solve vel, p { div(vel) = 0; laplacian(vel) = grad(p) }
  expect vel == [4*y*(1 - y) + dy^2, 0] within 1e-8
  vel, p = [0, 0], 0
  solve p, vel { laplacian(vel.y) = dy(p); div(vel) = 0; laplacian(vel.x) = dx(p) }
  expect vel == [4*y*(1 - y) + dy^2, 0] within 1e-8
}
