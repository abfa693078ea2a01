# The limit falls tenfold between two checks.
grid x in 0..1 cells 50
field u = sin(pi*x) + 0.1*sin(49*pi*x)
var k = 0.1
var age = 0
dt(u) = k*dxx(u)
dt(age) = k
on boundary: u = 0
step { if t > 0.5 { k = 1 } }
integrate to 0.6 with rk4
expect u == exp(-age*(2*sin(pi*dx/2)/dx)^2)*sin(pi*x) within 1e-6
