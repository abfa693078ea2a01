# Adaptive steps at their stability limit.
grid x in 0..1 cells 32
field u = sin(pi*x)
dt(u) = 0.1*dxx(u)
on boundary: u = 0
integrate to 1
let u_error = u - exp(-0.1*pi^2*t)*sin(pi*x)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
