# A rubber bar hangs from its top and stretches under its own weight. Its tetrahedra need only an energy for their
# deformation, grad(pos). Backward Euler's long steps take it straight to rest.
# test with: --set n=2
import solids
param n = 6
param L = 4
param young = 2000
param weight = 1   # of a unit of volume, whose mass is 1
mesh box(1, 1, L, n, n, 4*n)

def energy(p) = integral(neo_hookean(grad(p), lame_mu(young, 0), lame_lambda(young, 0)))
field pos = position
dtt(pos) = -diff(energy(pos), pos)/volume - [0, 0, weight]
on vertices where z > L - 1e-6: pos = position
integrate to 5 step 0.5 with backward_euler

let drop = z - pos.z
let strain = grad(pos)[2, 2] - 1
draw strain to "bar.png" with points = position + 200*(pos - position), title = "A hanging bar, its stretch × 200"
save strain, drop to "bar.nc"

# Each slice is stretched by the weight below it.
let exact = weight*(L^2 - z^2)/(2*young)
let sag = weight*L^2/(3*young)
print "it drops by {mean(drop):.6f} on average; theory gives {sag:.6f}"
expect mean(drop)/sag == 1 within 0.005
# The tetrahedra all lean one way, which tilts the bar a little.
expect drop == exact within 0.6*max(exact)/n^2

# Turning and moving the bar costs nothing, whether it is at rest or stretched.
let turn = rotation_matrix(quaternion([1, 2, 3], 2))
expect energy(turn*position + [5, 6, 7]) == 0 within 1e-9
expect energy(turn*pos + [5, 6, 7])/energy(pos) == 1 within 1e-8
