# Taylor and Green's vortex at 100 times the explicit limit of the viscous term.
param nu = 5
grid x in 0..2*pi cells 64 periodic, y in 0..2*pi cells 64 periodic
field vel on faces = [sin(x)*cos(y), -cos(x)*sin(y)]
field p
dt(vel) = -advect(vel, vel, scheme = centered) - grad(p) + implicit(nu*laplacian(vel))
solve p: div(vel) = 0
integrate to 0.2 step 0.05 with imex4
expect vel.x == exp(-2*nu*t*(2*sin(dx/2)/dx)^2)*sin(x)*cos(y) within 3e-5
expect div(vel) == 0 within 1e-9
