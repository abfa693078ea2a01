grid spherical r in 0..1 cells 24
field u = cos(2*r)
on boundary: dn(u) = 0
expect variation(integral(u^2), u) == 2*u within 1e-12
expect integral(variation(integral(dot(grad(u), grad(u))), u)) == 0 within 1e-11
