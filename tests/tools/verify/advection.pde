# The scheme has order 1 in a model of order 2.
grid x in 0..1 cells 100 periodic
field u = sin(2*pi*x)
dt(u) = -advect(u, [1], scheme = upwind1)
integrate to 1 step 0.5*dx with euler
let u_error = u - sin(2*pi*(x - t))
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
