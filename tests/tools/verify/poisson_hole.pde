# An excluded region.
grid x in -1..1 cells 24, y in -1..1 cells 24
exclude pipe where x^2 + y^2 < 0.3^2
let exact = log(x^2 + y^2)
field u
solve u: laplacian(u) = 0
on boundary: u = exact
let u_error = u - exact
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
