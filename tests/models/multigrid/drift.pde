# Upwind differences of a plane are exact, so only the solver can err. Diffusion is too weak to help it.
grid x in 0..1 cells 96, y in 0..1 cells 96
field u
solve u with multigrid(iterations = 10): advect(u, [2, -1], scheme = upwind1) - 1e-5*laplacian(u) = -1
on boundary: u = x + 3*y
expect u == x + 3*y within 1e-6
