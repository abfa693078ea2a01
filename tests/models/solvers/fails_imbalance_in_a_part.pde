# The whole balances, but neither half does.
# exit: 3
# says: in one part of the domain
grid x in -1..1 cells 60, y in 0..1 cells 30
exclude wall where abs(x) < 0.1
field u
solve u: laplacian(u) = x
on boundary: dn(u) = 0
print max(u)
