# local_diff passes through a block's lets, and holds all that is not arithmetic at the point.
grid x in 0..1 cells 8 periodic
field u = 2 + sin(2*pi*x)
field v = [x, 1]
at start {
  let cube = u^3
  expect local_diff(cube + dxx(u) + u*mean(u), u) == 3*u^2 + 2 within 1e-13
  expect local_diff(u*dot(v, v), v) == 2*u*v within 1e-14
}
