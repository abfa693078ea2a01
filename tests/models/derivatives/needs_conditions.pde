# exit: 2
# says: 'u' has no boundary condition on x.min, x.max
grid x in 0..1 cells 8
field u = x
dt(u) = -variation(integral(dx(u)^2), u)
integrate to 1
