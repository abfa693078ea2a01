grid x in 0..1 cells 8
field u = x
dt(u) = dxx(u)
on boundary: dn(u) = 0
integrate to steady
print "{mean(u):.6f}"
