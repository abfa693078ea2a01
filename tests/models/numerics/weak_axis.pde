# Where a high order cannot be kept, the compiler says so.
# says: this makes 'w' neither
# never says: makes 'T'
option order = 4
grid cylindrical r in 0..1 cells 16
field w = r
field T = r^2
field p
field v on faces
dt(w) = laplacian(w) - w/r^2 + 1
dt(T) = drr(T) + dr(T)/r
dt(p) = -div(v)
dt(v) = -grad(p)
on r.max { w = 1; T = 1; p = 0 }
integrate to 1e-4 step 1e-4
