mesh box(1, 1, 1, 4, 4, 4)
let mode = sin(pi*x)*sin(pi*y)*sin(pi*z)
field u
solve u: laplacian(u) = -3*pi^2*mode
on boundary: u = 0
print "u", sqrt(mean((u - mode)^2)), max(abs(u - mode))
