# The Laplacian of r^4 on a disc is 16 r^2, and its slope is 32 r, up to the innermost cell.
grid polar r in 0..1 cells 64
field u = r^4
expect dr(laplacian(u)) == 32*r within 1e-6
expect dr(div([r*u])) == 24*r^3 within 0.05
