# says: esdirk4 takes over
grid x in 0..1 cells 128, y in 0..1 cells 128
field u = sin(pi*x)*sin(pi*y)
dt(u) = laplacian(u)
on boundary: u = 0
integrate to 0.2
expect u == sin(pi*x)*sin(pi*y)*exp(-2*t*(2*sin(pi*dx/2)/dx)^2) within 1e-6
expect steps < 300
