# The scheme is written out.
grid x in 0..1 cells 20
field u = sin(pi*x)
on boundary: u = 0
step: u += dt*dxx(u)
integrate to 0.1 step 0.001
let u_error = u - exp(-pi^2*t)*sin(pi*x)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
