# The cell nearest to x = 0 starts highest, and reaches its pole first.
# exit: 3
# says: the step shrank to nothing at t = 0.066
# says: where x = 0.025, forced by 'u'
grid x in 0..1 cells 20
field u = 10 + 5*cos(pi*x)
dt(u) = u^2
integrate to 2 with rk4
