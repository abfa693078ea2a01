# A var borders a field whose stencil alone is singular.
grid x in 0..1 cells 64, y in 0..1 cells 48
field u
var c = 0
solve u, c { laplacian(u) + c = 3 + cos(pi*x); mean(u) = 2 }
on boundary: dn(u) = 0
expect c == 3 within 1e-9
expect u == 2 - cos(pi*x)/(2*sin(pi*dx/2)/dx)^2 within 1e-9
