# A uniform gradient is steady, through the centre too.
grid spherical r in 0..1 cells 8, theta in 0..pi cells 32
field u = r*cos(theta)
expect laplacian(u) == 0 within 0.1
