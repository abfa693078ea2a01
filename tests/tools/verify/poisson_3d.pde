# Three axes.
grid x in 0..1 cells 8, y in 0..1 cells 8, z in 0..1 cells 6 periodic
let exact = sin(pi*x)*sin(pi*y)*cos(2*pi*z)
field u
solve u: -laplacian(u) = 6*pi^2*exact
on boundary: u = 0
let u_error = u - exact
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
