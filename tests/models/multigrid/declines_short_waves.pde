# exit: 2
# says: it is strongly indefinite
grid x in 0..1 cells 128, y in 0..1 cells 128
field u
solve u with multigrid: laplacian(u) + 100^2*u = 1
on boundary: u = 0
print max(u)
