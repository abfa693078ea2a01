# The 2D Brusselator with a source that is switched on, after Hairer and Wanner's "Solving ODEs II".
param n = 128
param tolerance = 1e-6
grid x in 0..1 cells n periodic, y in 0..1 cells n periodic
field u = 22*y*(1 - y)^1.5
field v = 27*x*(1 - x)^1.5
field source = 5*((x - 0.3)^2 + (y - 0.6)^2 <= 0.01)
dt(u) = 1 + u^2*v - 4.4*u + 0.1*laplacian(u) + (t >= 1.1)*source
dt(v) = 3.4*u - u^2*v + 0.1*laplacian(v)
integrate to 11.5 with esdirk4(tolerance = tolerance)
save u, v to "brusselator.csv"
