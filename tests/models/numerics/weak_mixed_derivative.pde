# says: a mixed derivative leaves an error that finer cells do not mend
grid x in -1..1 cells 16, y in -1..1 cells 16
exclude hole where x^2 + y^2 < 0.1
field u
dt(u) = laplacian(u) + dxy(u)
on boundary: u = 1
on hole: dn(u) = 0
integrate to 1e-4 step 1e-4
