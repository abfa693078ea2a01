# The run stops at the half-life of the mode.
grid x in 0..1 cells 32 periodic
field u = cos(2*pi*(x - dx/2))
dt(u) = 0.01*dxx(u)
when max(u) < 0.5: stop
integrate to inf
expect t == log(2)/(0.04*(sin(pi*dx)/dx)^2) within 1e-5
