# exit: 2
# errors: 1
# says: does not depend on the quantity
grid x in 0..1 cells 8
field u
dt(u) = dxx(u)
on x.min: u = 0
on x.max: u = u
integrate to 1
