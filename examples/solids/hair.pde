# Strands grow from a ball and droop under their own weight. Each is a row of beads, with links of two for its
# stretch and of three for its bending. The first is stiff and level: a cantilever, whose sag beam theory gives.
# test with: --set strands=3 --set n=8 --set frames=1
import solids
param strands = 300
param n = 12   # segments in each
param frames = 50
param h = 1/n   # a strand's length and mass are 1
param g = 9.81
param stiff = 100   # the cantilever's EI

particles beads count strands*(n + 1)
let strand = floor(index/(n + 1))
let bead = index % (n + 1)
links segments on beads joining index, index + 1 where bead < n
links bends on beads joining index - 1, index, index + 1 where 0 < bead < n

# The roots lie on a spiral over the ball. A strand's first two beads are on each side of the scalp, and clamp it.
let rise = strand/strands
let outward = [sqrt(1 - rise^2)*cos(2.4*strand), sqrt(1 - rise^2)*sin(2.4*strand), rise]
field s on beads = (bead - 0.5)*h
field EI on beads = if strand == 0 then stiff else 0.3
field straight on beads = (0.3 + s)*outward
field pos on beads = straight
on beads where s < h: pos = straight

let stretching = sum(spring_energy(e.a.pos, e.b.pos, h, 2000/h) for e in segments)
let bending = sum(strand_energy(e.a.pos, e.b.pos, e.c.pos, h, e.b.EI) for e in bends)
dtt(pos) = -diff(stretching + bending, pos)/h - [0, 0, g] - 5*dt(pos)
integrate to 3.5 step 0.04*h^2 with verlet

param room = [[-1.3, -1.3, -0.8], [1.3, 1.3, 1.3]]
every 3.5/frames: draw s to "hair.gif" with inferno(range = -0.2..1.2), points = pos, box = room
draw s to "hair.png" with inferno(range = -0.2..1.2), points = pos, title = "Hair, and a cantilever"
save pos to "hair.obj"

# Euler and Bernoulli's curve, to second order in the length of a segment.
let sag = g*s^2*(6 - 4*s + s^2)/(24*stiff)
let error = max(if strand == 0 then abs(pos.z + sag) else 0*s)/(g/(8*stiff))
print "the cantilever is within {100*error:.1f}% of beam theory"
expect error < h^2
