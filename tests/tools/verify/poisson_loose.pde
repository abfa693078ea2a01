# The solver stops too soon.
grid x in 0..1 cells 32
field u
solve u with jacobi(iterations = 500): -dxx(u) = pi^2*sin(pi*x)
on boundary: u = 0
let u_error = u - sin(pi*x)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
