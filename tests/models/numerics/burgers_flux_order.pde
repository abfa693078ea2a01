# weno5 stays sharp at a smooth extreme, where one half of the split flux would otherwise be flat.
grid x in 0..2*pi cells 256 periodic
field u = 2 + sin(x)
expect dx(flux(u^2/2, u, u)) == (2 + sin(x))*cos(x) within 1e-7
