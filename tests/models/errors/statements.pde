# exit: 2
# errors: 11
grid x in 0..1 cells 8
field u
var q = 0
dt(q) = 1

at start {
  # says: cannot be negative, but is -1
  repeat -1 { q += 1 }
  # says: must be a whole number, but is 2.5
  for k in 1..2.5 { q += k }
  # says: to change some points of a field
  u(0.5) = 1
  # says: 't' cannot be assigned to; it is built in
  t = 1
  implicit(u) = 1
  # says: an equation belongs at the top level
  dt(q) = 2
  # says: must be one number
  if u > 0 { stop }
  # says: is assigned to twice
  q, q = 1, 2
}
# says: a tolerance is 0 or more
expect q == 0 within -1
# says: 'within' goes with
expect q < 1 within 0.1
# says: cannot draw random numbers
let r = random()
