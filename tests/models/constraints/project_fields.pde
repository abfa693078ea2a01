grid x in 0..1 cells 32, y in 0..1 cells 32
field vel on faces
field u
field n = [2 + x, y]
field mass = 1 + x
on boundary: dot(vel, normal) = 0
at start {
  # A gradient goes, and a curl stays.
  vel = [sin(pi*x)*cos(pi*y), -cos(pi*x)*sin(pi*y)] + [sin(2*pi*x), 0]
  project vel: div(vel) = 0
  expect vel == [sin(pi*x)*cos(pi*y), -cos(pi*x)*sin(pi*y)] within 1e-9

  u = sin(7*x) - y
  project u: u >= 0
  expect u == max(0, sin(7*x) - y) within 1e-10

  u = x
  project u with direct(weight = mass): integral(u) = 2
  expect u == x + 1.5/mass/integral(1/mass) within 1e-10

  project n: norm(n) = 1
  expect n == [2 + x, y]/norm([2 + x, y]) within 1e-8
}
