# The weights of weno5 jitter as a shock moves, which is no reason for short steps. Its limit is 1.43 cells.
grid x in 0..1 cells 200 periodic
field u = 1 + 0.5*sin(2*pi*x)
dt(u) = -dx(flux(u^2/2, u, u))
integrate to 1.5 with ssprk3
expect 0.5 < u < 1.5
expect steps < 2*1.5/(1.43*dx/1.5)
