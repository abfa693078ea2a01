option precision = single
grid x in 0..1 cells 64, y in 0..1 cells 64
field u = sin(pi*x)*sin(pi*y)
dt(u) = laplacian(u)
on boundary: u = 0
integrate to 0.1 with trbdf2
expect u == sin(pi*x)*sin(pi*y)*exp(-2*pi^2*t) within 5e-4
