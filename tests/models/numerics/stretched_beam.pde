# A hinged beam and a cantilever settle under an even load, on a stretched axis at order 2.
grid x in 0..1 cells 24 mapped (3*x + x^2)/4
field hinged
field cantilever on nodes
dtt(hinged) = 1 - dxxxx(hinged) - 10*dt(hinged)
dtt(cantilever) = 1 - dxxxx(cantilever) - 7*dt(cantilever)
on boundary { hinged = 0; dxx(hinged) = 0 }
on x.min { cantilever = 0; dn(cantilever) = 0 }
on x.max { dxx(cantilever) = 0; dxxx(cantilever) = 0 }
integrate to 4 with rk4
expect hinged == x*(1 - 2*x^2 + x^3)/24 within 1e-4
expect cantilever == x^2*(6 - 4*x + x^2)/24 within 5e-4
