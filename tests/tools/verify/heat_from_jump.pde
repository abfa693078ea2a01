# Grids of 50, 100 and 200 cells would all move the jump to 0.3, and agree with each other.
param a = 0.3025
grid x in 0..1 cells 50
field u = x < a
dt(u) = dxx(u)
on boundary: dn(u) = 0
integrate to 0.01
let u_error = u - (erf((a - x)/(2*sqrt(t))) + erf((a + x)/(2*sqrt(t))))/2
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
