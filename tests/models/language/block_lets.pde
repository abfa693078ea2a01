# A block's let keeps its value, and its definition's stencils and walls, whatever is assigned later.
option order = 4
grid x in 0..1 cells 12, y in 0..1 cells 8 periodic

var wall = 1
field u = sin(3*x)*cos(2*pi*y)
field twin = u
on boundary: dn(u) + u = wall
on boundary: dn(twin) + twin = 1

at start {
  let w = u
  let square = w^2
  let top = max(u)
  u, wall = 0, 5
  expect w == twin and top == max(twin)
  expect dx(w) == dx(twin) and dxy(w) == dxy(twin) and w(0, 0.3) == twin(0, 0.3) within 1e-11
  expect div(square*grad(w)) == div(twin^2*grad(twin)) within 1e-10
  expect integral(dn(w), over = x.max) == integral(dn(twin), over = x.max) within 1e-11

  # Each time round, the let and the field start afresh.
  repeat 3 {
    let before = u
    field added = 1
    added += w
    u = 100
    u = before + added
  }
  expect u == 3*(1 + twin) within 1e-13
}
