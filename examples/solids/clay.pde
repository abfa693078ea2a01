# A slab of clay is pressed flat between slippery plates, and then dented by a ball. Each tetrahedron remembers how
# far it has flowed, so only the strain short of yield springs back.
# test with: --set n=2 --set frames=1
import solids
param n = 6
param frames = 60
param young = 100
param yield = 2
param mu = lame_mu(young, 0.3)
param pressed = 0.8   # the least height, from 1
mesh box(3, 3, 1, 3*n, 3*n, n)

field pos = position
field memory on tets = identity(3)
let elastic = grad(pos)*memory
step { memory = memory*von_mises_flow(elastic, mu, yield) }

# Each tool goes down and comes up again, in 8 units of time.
def stroke(start) = sin(pi*clamp((t - start)/8, 0, 1))^2
let plate = 1 - (1 - pressed)*stroke(0)
let ball = sphere_distance(pos, [1.5, 1.5, 2 - 0.6*stroke(8)], 1)
let contact = sum(contact_energy(gap, 20*young*n*n*volume) for gap in [pos.z, plate - pos.z, ball])
let energy = integral(neo_hookean(elastic, mu, lame_lambda(young, 0.3))) + sum(contact)
dtt(pos) = -diff(energy, pos)/volume - 2*dt(pos)
integrate to 16 step 0.02/n with verlet

let height = pos.z
param room = [[-0.3, -0.3, 0], [3.3, 3.3, 1]]
every 16/frames: draw height to "clay.gif" with magma(range = -0.2..1), points = pos, box = room
draw height to "clay.png" with magma(range = -0.2..1), points = pos, title = "Clay, pressed and dented", elevation = 35
save pos to "clay.obj"

# The slab springs back by the strain at which it yields, and keeps the rest. The plates give a little, as 1/n.
let thickness = mean(grad(pos)[2, 2])
at 8 {
  print "pressed to {pressed}, it stays at {thickness:.4f}; theory gives {pressed*exp(yield/young):.4f}"
  expect thickness == pressed*exp(yield/young) within 0.008/n
}
# The dent stays too, and flow keeps the volume.
expect max(height) - min(if z == 1 then height else 1) > 0.25
expect det(memory) == 1 within 1e-9
