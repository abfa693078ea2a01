# Stability alone would allow steps of a whole period, at which the forcing looks constant.
grid x in 0..1 cells 20
field u
dt(u) = 1e-3*dxx(u) + cos(2*pi*t)
on boundary: dn(u) = 0
integrate to 100.25 with rk4
expect u == 1/(2*pi) within 1e-4
