import fluids
grid x in -1..1 cells 64, y in -1..1 cells 64
let r = norm(position)
field disc = ball([0, 0], 0.5)

let block = box([-0.5, -0.25], [0.5, 0.25])
expect block(0.8, 0.65) == 0.5 within 1e-3
expect block(0.1, -0.15) == -0.1 within 1e-12
expect half_space([0, 1], [3, 4]) == 0.6*x + 0.8*(y - 1) within 1e-12

expect integral(inside(disc)) == pi/4 within 1e-3
expect (abs(disc) > 1.5*dx)*(inside(disc) - (disc < 0)) == 0 within 1e-15
let near = abs(disc) < 3*dx
expect near*(surface_normal(disc) - position/r) == [0, 0] within 2e-3
expect near*(curvature(disc) - 1/r) == 0 within 0.01

# The same circle, as the zeros of a function that is up to three times too steep or too flat.
field φ = (r^2 - 0.25)*exp(2*x)
field dye = if disc < 0 then x/r else 7
field flow on faces = if r < 0.5 + 0.6*dx then position/r else [7, 7]
on boundary { dn(φ) = 0; dn(dye) = 0; dn(flow) = [0, 0] }
at start {
  redistance(φ, cells = 12)
  expect (abs(disc) < dx/2)*(φ - disc) == 0 within dx/30
  expect near*(φ - disc) == 0 within dx/5
  expect (φ < 0) == (disc < 0)

  extend(dye, disc, cells = 8)
  expect near*(dye - x/r) == 0 within 0.03
  extend_velocity(flow, disc, cells = 8)
  expect near*(flow - position/r) == [0, 0] within 0.03
}
