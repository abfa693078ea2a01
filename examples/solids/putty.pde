# A bar of putty is twisted and then held. It is Maxwell's material, a spring in series with a dashpot: each
# tetrahedron slowly forgets its shear, and the torque that holds the bar fades.
# test with: --set n=2 --set frames=1
import solids
param n = 8
param frames = 50
param mu = 400
param tau = 2   # the relaxation time
param angle = pi/2
mesh box(4, 1, 1, 4*n, n, n)

field pos = position
field memory on tets = identity(3)
let elastic = grad(pos)*memory
step { memory = memory*maxwell_flow(elastic, dt, tau) }

let density = neo_hookean(elastic, mu, 0)
let force = -diff(integral(density), pos)
dtt(pos) = force/volume - 20*dt(pos)

let arm = position - [0, 0.5, 0.5]
let turn = rotation_matrix(quaternion([1, 0, 0], angle*sin(pi/2*min(t, 1))^2))
on vertices where x < 1e-6: pos = position
on vertices where x > 4 - 1e-6: pos = [0, 0.5, 0.5] + turn*arm
integrate to 4 step 0.015/n with verlet

let torque = sum(if x > 4 - 1e-6 then -cross(turn*arm, force).x else 0)
let stress = sqrt(2*mu*max(density, 0))
param room = [[0, -0.25, -0.25], [4, 1.25, 1.25]]
every 4/frames: draw stress to "putty.gif" with range = 0..80, points = pos, box = room
at 1.5: draw stress to "putty.png" with points = pos, title = "Putty, twisted and held"
every 0.5: save torque to "putty.csv"

# Twisting is nearly pure shear. Coarse tetrahedra are squeezed a little too, and that never fades.
var held = 0
at 1.5: held = torque
let found = (t - 1.5)/log(held/torque)
print "the torque fades with the time constant {found:.3f}, and tau is {tau}"
expect found/tau == 1 within 0.08/n
