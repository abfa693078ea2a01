# A drum cut out of a square keeps ringing without growing.
grid x in -1.1..1.13 cells 20, y in -1.17..1.1 cells 20
exclude rim where x^2 + y^2 > 1
field h = 1 - x^2 - y^2
dtt(h) = laplacian(h)
on rim: h = 0
integrate to 1500 step 0.05 with verlet
expect abs(h) < 1.5
