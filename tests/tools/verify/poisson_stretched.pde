# A boundary layer on stretched cells.
grid x in 0..1 cells 16 mapped (x + 3*x^2)/4, y in 0..1 cells 12
let exact = exp(-6*x)*cos(6*y)
field u
solve u: laplacian(u) = 0
on boundary: u = exact
let u_error = u - exact
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
