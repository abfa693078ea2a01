# The mean that is kept is by volume.
# never says: imbalance
grid spherical r in 0..1 cells 200
field u = 7
solve u: laplacian(u) = 6
on boundary: dn(u) = 2
expect mean(u) == 7 within 1e-12
expect u == 7 + r^2 - 0.6 within 5e-5
