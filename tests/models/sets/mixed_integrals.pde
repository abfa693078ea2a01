# An integrand with values on the vertices and on the triangles is the sum of its parts.
mesh rectangle(1, 1, 8, 8)
field u = sin(7*x)*cos(9*y)
field density on triangles = 2
let steepness = dot(grad(u), grad(u))/2
let energy = steepness + density*u*u*u*u/8 + x*u
expect integral(energy) == integral(steepness) + integral(u^4/4) + integral(x*u) within 1e-12
expect variation(integral(energy), u) == u^3 + x - laplacian(u) within 1e-10

# A coefficient that jumps along edges has one value on each triangle.
let k = if x < 0.5 then 1 else 10
expect variation(integral(k*steepness), u) == -div(k*grad(u)) within 1e-9
