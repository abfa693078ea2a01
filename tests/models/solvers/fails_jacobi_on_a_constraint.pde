# exit: 2
# says: does not hold its own unknown; use 'with direct'
grid x in 0..1 cells 8, y in 0..1 cells 8
field vel on faces = [0, 0]
field p
solve vel, p with jacobi { laplacian(vel) - grad(p) = [y, 0]; div(vel) = 0 }
on boundary: vel = [0, 0]
print max(p)
