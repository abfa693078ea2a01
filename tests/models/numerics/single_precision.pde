# A mode of a cylinder's length decays as it should in single precision, to the scheme's own error.
option precision = single
grid cylindrical r in 0..1 cells 8, z in 0..1 cells 32
field u = sin(pi*z)
dt(u) = laplacian(u)
on boundary: u = 0
on r.max: dn(u) = 0
integrate to 0.1 with rk4
expect u == exp(-pi^2*t)*sin(pi*z) within 4e-4
