# says: waves may grow without bound
grid x in 0..1 cells 12, y in 0..1 cells 12
exclude hole where (x - 0.5)^2 + (y - 0.5)^2 < 0.07
field p
field v on faces
dt(p) = -div(v)
dt(v) = -grad(p)
on boundary: dn(p) = 0
on hole: dot(v, normal) = 0
integrate to 0.01 step 0.01 with rk4
