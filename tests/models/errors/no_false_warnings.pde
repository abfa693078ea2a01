# never says: warning
grid x in 0..1 cells 8
field u = x
field sampled = x
field neighbour = x
on boundary: u = neighbour
on boundary: neighbour = 0
on boundary: sampled = 1
param none = 0

at start {
  let u = 2*u
  expect max(u) == 15/8 and sampled(0) == 1
  for k in 1..none { print k }
}
at end: u += 0.001*laplacian(u)
draw u to "u.png" with magma(range = 0..1)
