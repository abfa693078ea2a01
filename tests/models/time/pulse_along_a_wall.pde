# Brief pulses travel along a wall and over the faces inside, under steps that have no error estimate.
grid x in 0..1 cells 8, y in 0..1 cells 8
field u
field w
dt(u) = 0.001*laplacian(u)
dt(w) = dx(if abs(t - 7*x - 1) < 0.001 then x else 0)
on boundary: dn(u) = 0
on y.max where abs(t - 5*x - 2) < 0.001: 0.001*dn(u) = 1
integrate to 10 with rk4
expect integral(u) == 0.002 within 1e-12
expect w == 0.002 within 1e-12
