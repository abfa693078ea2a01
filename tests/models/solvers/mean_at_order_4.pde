# never says: imbalance
option order = 4
grid x in 0..1 cells 48, y in 0..1 cells 40
field u
solve u: laplacian(u) = -2*pi^2*cos(pi*x)*cos(pi*y) + 2
on boundary: dn(u) = 0
on x.max: dn(u) = 2
expect mean(u) == 0 within 1e-13
expect u == cos(pi*x)*cos(pi*y) + x^2 - 1/3 within 1e-5
