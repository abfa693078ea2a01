# exit: 3
# says: 'jacobi' did not converge
grid x in 0..1 cells 32
field u
solve u with jacobi: dxx(u) + 100*u = 1
on boundary: u = 0
print max(u)
