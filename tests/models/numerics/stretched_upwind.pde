# An upwind scheme keeps its order on a stretched axis.
option order = 6
grid x in 0..2*pi cells 64 mapped x + sin(x)/4 periodic
field u = sin(x)
expect advect(u, [1], scheme = weno5) == cos(x) within 1e-5
