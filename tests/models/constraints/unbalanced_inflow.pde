# exit: 3
# says: imbalance
grid x in 0..1 cells 16, y in 0..1 cells 16
field vel on faces
field p
dt(vel) = -grad(p) + laplacian(vel)
solve p: div(vel) = 0
on boundary: vel = [0, 0]
on x.min: vel = [1, 0]
integrate to 1
