# What crosses the boundaries is exactly what the domain gains, whatever the region's condition.
grid x in -1..1 cells 24, y in -1..1 cells 24
exclude hole where (x - 0.03)^2 + (y + 0.02)^2 < 0.2
let k = 2 + x*y
field u = x + y^2
field w = x + y^2
let J = -k*grad(w)
dt(u) = laplacian(u) + 3
dt(w) = -div(J)
on boundary { u = sin(x + y); dot(J, normal) = y }
on hole: w = 1 + x
integrate to 0.01 with rk4
expect integral(dt(u) - 3) == integral(dn(u), over = boundary) within 1e-10
expect integral(dt(w)) == -integral(dot(J, normal), over = boundary) within 1e-10
expect integral(k*dn(w) + w, over = hole) == integral(w - dot(J, normal), over = hole) within 1e-10
