# To steady.
grid x in 0..1 cells 16
field u
dt(u) = dxx(u) + pi^2*sin(pi*x)
on boundary: u = 0
integrate to steady
let u_error = u - sin(pi*x)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
