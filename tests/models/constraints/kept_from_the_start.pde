# The gradient part goes at once, and again after an assignment.
grid x in 0..2*pi cells 32 periodic, y in 0..2*pi cells 32 periodic
field vel on faces = [sin(x) + sin(y), 0]
field p
dt(vel) = -grad(p)
solve p: div(vel) = 0
at start {
  expect vel == [sin(y), 0] within 1e-10
  vel += [cos(x), cos(x)]
  expect vel == [sin(y), cos(x)] within 1e-10
}
integrate to 1 step 0.5
expect p == 0 within 1e-9
