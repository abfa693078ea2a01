# Order 4 up to the walls, on nodes, with stable steps.
option order = 4
grid x in 0..1 cells 20
field u on nodes = sin(2*x + 1)
dt(u) = dxx(u)
on boundary: u = exp(-4*t)*sin(2*x + 1)
integrate to 0.2 with rk4
let u_error = u - exp(-4*t)*sin(2*x + 1)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
