# A cloth falls on a ball and hangs in folds. Its threads resist stretch and shear, and its hinges bending; the
# force is the derivative of that energy. Verlet's steps must be short enough for the stretch. The cloth does not
# feel itself, so its folds may cross.
# test with: --set n=8 --set frames=1 --to 0.4
import solids
param n = 48
param frames = 40
param density = 0.2   # kg/m²
param drag = 4        # 1/s
param g = 9.81
param centre = [0.5, 0.5, -0.3]
param radius = 0.25
mesh rectangle(1, 1, n, n)

field pos = position
let energy = cloth_energy(pos, stretch = 100, shear = 5) + bending_energy(pos, 7e-5)
dtt(pos) = -diff(energy, pos)/(density*area) - [0, 0, g] - drag*dt(pos)

let gap = sphere_distance(pos, centre, radius)
step {
  dt(pos) = bounce(dt(pos), pos, gap, friction = 0.5)
  pos = push_out(pos, gap)
}
integrate to 1.6 step 0.02/n with verlet

let height = pos.z
param room = [[0, 0, -0.7], [1, 1, 0]]
every 1.6/frames: draw height to "cloth.gif" with plasma(range = -0.9..0), points = pos, box = room
draw height to "cloth.png" with plasma(range = -0.9..0), points = pos, title = "Cloth on a ball"
save pos to "cloth.obj"

# It falls flat until it meets the ball, and then no vertex is ever inside.
at 0.1: expect height == -g/drag*(t - (1 - exp(-drag*t))/drag) within 1e-5
every 0.1: expect gap > -1e-12
# Its middle lies on top, and its corners hang below the ball's equator.
expect max(height) == centre.z + radius within 1e-3
expect min(height) < centre.z
