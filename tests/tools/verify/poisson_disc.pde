# A pole.
grid polar r in 0..1 cells 10, theta in 0..2*pi cells 20 periodic
let exact = exp(r*cos(theta))
field u
solve u: laplacian(u) = exact
on boundary: u = exact
let u_error = u - exact
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
