# Heat that enters through one wall spreads around an insulated hole, and none is lost.
grid x in 0..1 cells 16, y in 0..1 cells 16
exclude hole where (x - 0.51)^2 + (y - 0.48)^2 < 0.07
field u
let J = -grad(u)
dt(u) = -div(J)
on boundary: dot(J, normal) = 0
on x.min: dot(J, normal) = -1
integrate to 0.2 with rk4
expect integral(u) == t within 1e-12
