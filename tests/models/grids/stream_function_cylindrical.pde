# Across a cylindrical grid's plane lies the angle, whose scale is r.
grid cylindrical r in 0..1 cells 16, z in 0..1 cells 16
field psi = r*z
expect curl(psi) == [-r, 2*z] within 1e-12
