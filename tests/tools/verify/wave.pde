# The errors of cells and steps have opposite signs.
grid x in 0..1 cells 40
field u = sin(2*pi*x)
dtt(u) = dxx(u)
on boundary: u = 0
integrate to 1.3 step 0.9*dx with verlet
let u_error = u - cos(2*pi*t)*sin(2*pi*x)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
let du_error = dt(u) + 2*pi*sin(2*pi*t)*sin(2*pi*x)
print "dt(u)", sqrt(mean(du_error^2)), max(abs(du_error))
