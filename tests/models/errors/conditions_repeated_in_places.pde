# exit: 3
# says: this condition repeats or contradicts those that it is solved with
grid x in 0..1 cells 8, y in 0..1 cells 8
field u
field v
dt(u) = dxx(u)
dt(v) = dxx(v)
on x.min, x.max { dn(u) = dn(v); dn(v) = min(1, 2*y)*dn(u) + 1 }
integrate to 0.001
