# exit: 2
# errors: 6
grid x in 0..1 cells 8, y in 0..1 cells 8 periodic
field u = x
field v = [x, y]
dt(u) = laplacian(u)

# says: this block has no condition
on x.min { }
# says: 'y' is periodic, so it has no walls
on y.max: u = 0
# says: this is not a boundary
on left: u = 0
# says: must name the field
on x.min: 0 = u
# says: give every component
on x.min: v = 0
# says: a condition cannot read the time derivative
on x.max: dt(u) = 0
integrate to 1
