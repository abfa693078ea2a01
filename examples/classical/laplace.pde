# The steady temperature of a block with all three kinds of wall: one face is held warm, the one opposite
# loses heat to the air, one is insulated and the rest are cold.
# test with: --set n=16
param n = 64
param h = 2   # how readily the air takes heat
grid x in 0..1 cells n, y in 0..1 cells n, z in 0..1 cells n

let pattern = cos(pi*y/2)*sin(pi*z)

field T
solve T: laplacian(T) = 0
on boundary: T = 0
on x.min: T = pattern
on x.max: dn(T) + h*T = 0
on y.min: dn(T) = 0

# Left to itself, heat finds the same answer.
field u
dt(u) = laplacian(u)
on boundary: u = 0
on x.min: u = pattern
on x.max: dn(u) + h*u = 0
on y.min: dn(u) = 0
integrate to 2 with trbdf2(tolerance = 1e-4)

save T to "laplace.nc"
print "heat leaves through the far face at {-integral(dn(T), over = x.max):.4f}"

# Separation of variables.
let k = pi*sqrt(1/4 + 1)
def profile(s) = k*cosh(k*(1 - s)) + h*sinh(k*(1 - s))
expect T == pattern*profile(x)/profile(0) within 2*dx^2
expect u == T within 1e-4
