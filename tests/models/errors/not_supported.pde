# Each construct is refused where it stands, and what depends on it stays quiet.
# exit: 2
# errors: 6
grid x in 0..1 cells 8
# says: 'load' is not supported yet
field u = load("u.png")
field w = x
dt(w) = laplacian(w) + u + lookup("a.csv", "b", t)
# says: 'svd' is not supported yet
let U, s, V = svd([[1, 0], [0, 1]])
print U*V
# says: writing .pvd files is not supported yet
save w to "w.pvd"
# says: 'with points' is not supported yet
draw w to "w.png" with points = w
integrate to 1
# says: the module 'fluids' is not supported yet
import fluids
