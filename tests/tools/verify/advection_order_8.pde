# Interpolation must be better than this.
option order = 8
grid x in 0..2*pi cells 24 periodic
field u = exp(sin(x))
dt(u) = -dx(u)
integrate to 1 with dopri5(tolerance = 1e-9)
let u_error = u - exp(sin(x - t))
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
