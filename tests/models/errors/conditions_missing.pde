# They are reported along with errors in statements that only look.
# exit: 2
# errors: 5
grid x in 0..1 cells 8, y in 0..1 cells 8

# says: such as 'on x.min, x.max, y.min, y.max: v = [0, 0]'
field v = [x, y]
dt(v) = laplacian(v)

# says: 'w.y' has no boundary condition
field w = [x, y]
dt(w) = laplacian(w)
on boundary: w.x = 0

# says: on y.min near x = 0.5625; add one before the others
field u = x
dt(u) = dyy(u)
on y.min where x < 0.5: u = 0
on y.max: u = 0

# says: 'carried' has no boundary condition on x.min;
field carried = x
dt(carried) = -dx(carried)

integrate to 1
print undeclared
