# An integrand with values on the vertices and on the triangles is the sum of its parts.
mesh rectangle(1, 1, 8, 8)
field u = sin(7*x)*cos(9*y)
field density on triangles = 2
let steepness = dot(grad(u), grad(u))/2
let energy = steepness + density*u*u*u*u/8 + x^2
expect integral(energy) == integral(steepness) + integral(u^4/4) + integral(x^2) within 1e-12
expect variation(integral(energy), u) == u^3 - laplacian(u) within 1e-10
