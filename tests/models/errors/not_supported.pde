# Each construct is refused where it stands, and what depends on it stays quiet.
# exit: 2
# errors: 11
grid x in 0..1 cells 8
# says: 'load' is not supported yet
field u = load("u.png")
field p
field w = x
dt(w) = laplacian(w) + u + lookup("a.csv", "b", t)
# says: 'solve' is not supported yet
solve p: laplacian(p) = w
# says: 'svd' is not supported yet
let U, s, V = svd([[1, 0], [0, 1]])
print U*V
# says: 'variation' is not supported yet
let force = variation(integral(w^2), w)
# says: 'project' is not supported yet
step: project w: w >= 0
# says: writing .pvd files is not supported yet
save w to "w.pvd"
# says: 'with points' is not supported yet
draw w to "w.png" with points = w
# says: an implicit method, with entries on or above the diagonal, is not supported yet
integrator own { a = [[1]]; b = [1] }
# says: the implicit method 'trbdf2' is not supported yet
integrate to 1 with trbdf2
# says: the module 'fluids' is not supported yet
import fluids
