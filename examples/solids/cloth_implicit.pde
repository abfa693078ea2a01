# Stiff cloth falls on a ball in one step a frame, after Baraff and Witkin (1998). Verlet would need a hundred.
# The ball is one more energy, so each implicit step feels it. It has no friction, so a pin holds the middle.
# test with: --set n=6 --set frames=1 --to 0.5
import solids
param n = 32
param frames = 60
param density = 0.2   # kg/m²
param centre = [0.5, 0.5, -0.26]
param radius = 0.25
mesh rectangle(1, 1, n, n)

field pos = position
let gap = sphere_distance(pos, centre, radius)
let cloth = cloth_energy(pos, stretch = 2000, shear = 5) + bending_energy(pos, 1e-4)
let contact = integral(contact_energy(gap, 2e4, margin = 0.01))
dtt(pos) = -diff(cloth + contact, pos)/(density*area) - [0, 0, 9.81] - 2*dt(pos)
on vertices where norm(position - [0.5, 0.5, 0]) < 1e-6: pos = position
integrate to 2 step 1/30 with backward_euler

let height = pos.z
param room = [[0, 0, -0.7], [1, 1, 0]]
every 2/frames: draw height to "cloth_implicit.gif" with viridis(range = -0.9..0), points = pos, box = room
draw height to "cloth_implicit.png" with viridis(range = -0.9..0), points = pos, title = "Cloth, at 30 steps a second"
save pos to "cloth_implicit.obj"

# No vertex is ever inside the ball, and the threads keep their length.
let thread = a.x == b.x or a.y == b.y
let strain = max(if thread then abs(norm(a.pos - b.pos)/length - 1) else 0)
step: expect gap > 0
expect strain < 0.01
# The corners hang below the ball's equator.
expect min(height) < centre.z
