# exit: 3
# says: did not stay finite
grid x in 0..1 cells 32
field u
solve u with jacobi(iterations = 5000): dxx(u) + 1500*u = 1
on boundary: u = 0
print max(u)
