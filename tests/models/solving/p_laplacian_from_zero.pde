# The 3-Laplacian has no slope at a field that is flat.
grid polar r in 0..1 cells 100
field u
solve u: -div(norm(grad(u))*grad(u)) = 2
on r.max: u = 0
expect u == 2/3*(1 - r^1.5) within 1e-3
