# A wall takes whatever value lets in a given flux. That is in the equation through its condition, so it is no multiplier.
grid x in 0..1 cells 20
field u
var V
dt(u) = dxx(u)
solve V: integral(dn(u), over = x.max) = 3
on x.min: u = 0
on x.max: u = V
integrate to 8
expect V == 3 within 1e-5
