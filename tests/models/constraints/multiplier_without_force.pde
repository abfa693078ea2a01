# exit: 2
# says: it drives no state
grid x in 0..1 cells 8 periodic
field vel on faces
field p
dt(vel) = laplacian(vel)
solve p: div(vel) = 0
integrate to 1
