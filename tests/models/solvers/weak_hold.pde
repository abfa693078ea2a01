# Beside the Laplacian on so fine a grid, the term that holds the mean is less than one rounding.
option precision = single
grid x in 0..1 cells 1500, y in 0..0.005 cells 8 periodic
field u
solve u: laplacian(u) - u = cos(pi*x) - 1
on boundary: dn(u) = 0
expect u == 1 - cos(pi*x)/(1 + pi^2) within 1e-3
