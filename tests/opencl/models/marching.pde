# Enough points for a work-item to go several planes along z, and a last run that is short.
grid x in 0..1 cells 35, y in 0..1 cells 33, z in 0..1 cells 31
field u = x^2 + 2*y^2 + 3*z^2
field curvature = laplacian(u)
expect curvature == 12 within 1e-9
