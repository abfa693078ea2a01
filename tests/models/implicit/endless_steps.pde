# Steps that are 1e38 times the fastest mode's time do not magnify the rounding of the rates.
grid x in 0..1 cells 64, y in 0..1 cells 12
field u = x + 2*y + 1e-3*sin(pi*x)*sin(pi*y)
dt(u) = laplacian(u)
on boundary: u = x + 2*y
integrate to 1e36 with esdirk4
expect max(abs(u - x - 2*y)) < 1e-12
