# Navier's equations for a displacement on faces, with a manufactured load.
grid x in 0..1 cells 48, y in 0..1 cells 48
let exact = [sin(pi*x)*sin(pi*y), 0]
field d on faces
solve d: laplacian(d) + 2*grad(div(d)) = pi^2*[-4*sin(pi*x)*sin(pi*y), 2*cos(pi*x)*cos(pi*y)]
on boundary: d = [0, 0]
expect d == exact within 6e-4
