# exit: 2
# errors: 3
grid x in 0..1 cells 8
field u = x
field v = x
dt(u) = dxx(u)
dt(v) = dxx(v)

# says: later conditions replace this one everywhere
on boundary: u = 0
on boundary: dn(u) = 0

# says: covers no part of the boundary
on x.min where x > 0.5: u = 1

# says: has room for only 1
on x.min: v = 0
on x.max { v = 0; dn(v) = 0 }
integrate to 1
