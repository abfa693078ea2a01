# No mode grows on the axis of symmetry.
option order = 4
grid polar r in 0..1 cells 24
field h = 1 - r^2
dtt(h) = laplacian(h)
on r.max: h = 0
integrate to 20 step 0.01 with verlet
expect abs(h) < 1.5
