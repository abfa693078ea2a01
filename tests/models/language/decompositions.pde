# The names of svd and polar, wherever a let can stand. tests/algebra checks the numbers.
grid x in 0..1 cells 8, y in 0..1 cells 8 periodic
def turn(a) = [[cos(a), -sin(a)], [sin(a), cos(a)]]
def rotation_of(m) {
  let R, S = polar(m)
  return R
}

param P = turn(1)*diag([2, 5])
param constant = rotation_of(P)
expect constant == turn(1) within 1e-14

expect s == [3 + x, 1] within 1e-13
let U, s, V = svd(F)
field F = turn(x)*diag([1, 3 + x])
field moved = [x^2, 0]
expect rotation_of(identity + grad(moved)) == identity within 1e-14

at start {
  let R, S = polar(F)
  F = S
  expect R == turn(x) within 1e-14
  let A, b, C = svd([[random(), 2], [0, 1]])
  let drawn = A*diag(b)*transpose(C)
  expect drawn[1] == [0, 1] within 1e-14
}

# The rotations' comparisons are no jumps that steps must land on.
var q = 0
dt(q) = rotation_of(turn(t)*diag([2, 1 + t]))[1, 0]
integrate to 2
expect q == 1 - cos(2) within 1e-6
expect steps < 50
