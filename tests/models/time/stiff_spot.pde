# The step is set by a small patch of a large grid, and keeps the maximum principle.
grid x in 0..1 cells 200 periodic, y in 0..1 cells 200 periodic
field k = 1 + 30*exp(-2000*((x - 0.7)^2 + (y - 0.2)^2))
field u = random()
dt(u) = div(k*grad(u))
integrate to 2e-4 with euler
expect 0 < u < 1
expect steps < 1.2*2e-4/(dx^2/(4*31))
