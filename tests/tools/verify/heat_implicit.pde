# The steps' error is the larger.
grid x in 0..1 cells 50
field u = cos(pi*x)
dt(u) = dxx(u)
on boundary: dn(u) = 0
integrate to 0.2 step 0.01 with backward_euler
let u_error = u - exp(-pi^2*t)*cos(pi*x)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
