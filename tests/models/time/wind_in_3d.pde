# Forward Euler with first-order upwinding keeps its bounds up to a step of dx/3, and no further.
grid x in 0..1 cells 24 periodic, y in 0..1 cells 24 periodic, z in 0..1 cells 24 periodic
field u = random()
dt(u) = -advect(u, [1, 1, 1], scheme = upwind1)
integrate to 2 with euler
expect 0 < u < 1
expect steps < 1.2*2/(dx/3)
