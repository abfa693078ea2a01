# exit: 2
# says: 'euler' has no stable step
grid x in 0..1 cells 50 periodic
field u = sin(2*pi*x)
dt(u) = -dx(u)
integrate to 1 with euler
