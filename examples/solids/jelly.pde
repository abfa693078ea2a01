# A cube of jelly starts crumpled, with its vertices thrown about and many tetrahedra inside out. The neo-Hookean
# energy is finite there and pushes them back, so it regains its shape, in one implicit step a frame.
# test with: --set n=2 --set frames=1
import solids
param n = 8
param frames = 90
param young = 8
mesh box(1, 1, 1, n, n, n)

field pos = [x, y, z/4] + 1.5/n*[random() - 0.5, random() - 0.5, random() - 0.5]
let F = grad(pos)
let density = neo_hookean(F, lame_mu(young, 0.4), lame_lambda(young, 0.4))
dtt(pos) = -diff(integral(density), pos)/volume - 8*dt(pos)
integrate to 3 step 1/30 with backward_euler

let swelling = det(F)
param room = [[-0.2, -0.2, -0.5], [1.2, 1.2, 0.8]]
every 3/frames: draw swelling to "jelly.gif" with coolwarm(range = -1..1), points = pos, box = room
at start: draw swelling to "jelly.png" with coolwarm(range = -1..1), points = pos, title = "Crumpled jelly; blue is inside out"

at start: expect min(swelling) < 0
var middle = integral(pos)
save pos to "jelly.obj"
# All that is left is a rigid motion, about a centre of mass that has not moved.
expect transpose(F)*F == identity(3) within 1e-3
expect swelling == 1 within 1e-3
expect integral(pos) == middle within 1e-6
