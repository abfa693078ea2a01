# Walls that meet at corners, periodic copies, every kind of reduction, and a value read at a point.
grid x in 0..1 cells 9, y in 0..1 cells 7, z in 0..1 cells 5 periodic
field u = x + 2*y
dt(u) = 0.01*(laplacian(u) + dx(dy(u)))
on boundary: u = x + 2*y
integrate to 0.3 step 0.1 with rk4
expect u == x + 2*y within 1e-12
expect mean(u) == 1.5 within 1e-12
expect min(u) == 0.5/9 + 1/7 within 1e-12
expect max(u) == 3 - 0.5/9 - 1/7 within 1e-12
expect u(0.3, 0.4, 0.5) == 1.1 within 1e-12
