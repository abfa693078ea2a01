# Volumes grow as r^2.
grid spherical r in 0..1 cells 24
let mode = sin(pi*r)/(pi*r)
field u = mode
dt(u) = laplacian(u)
on boundary: u = 0
integrate to 0.1 with trbdf2(tolerance = 1e-3)
let u_error = u - exp(-pi^2*t)*mode
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
