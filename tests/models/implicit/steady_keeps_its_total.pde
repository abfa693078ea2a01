# Insulated walls make the long steps near the end all but singular.
# says: esdirk4 takes over
grid x in 0..1 cells 64, y in 0..1 cells 64
field u = 300 + 10*x*y^2
var total = integral(u)
dt(u) = div((1 + x)*grad(u))
on boundary: dn(u) = 0
integrate to steady
expect u == total within 1e-5
