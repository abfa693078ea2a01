# Rounding is the largest error.
option precision = single
option order = 6
grid x in 0..2*pi cells 32 periodic
field u = 300 + sin(x)
dt(u) = dxx(u)
integrate to 1 step 0.1*dx^2 with rk4
let u_error = (u - 300) - exp(-t)*sin(x)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
