# A lake over an uneven bed lies still, until a landslide heaps up water at one end. The waves slow down over
# the shoals, which bend them like lenses.
# test with: --set n=32 --set frame=1 --to 1.5
param n = 256
param g = 9.81
param still = 1
grid x in 0..15 cells 1.5*n, y in 0..10 cells n

def mound(a, b, radius) = exp(-((x - a)^2 + (y - b)^2)/radius^2)
field bed = 0.8*mound(7, 6.5, 1.8) + 0.75*mound(10, 2.5, 1.5)

field height = still
field discharge on faces = [0, 0]
let depth = height - bed
let vel = discharge/depth

# With the slope of the surface as the force, the pressure and the bed balance exactly in still water.
dt(height) = -div(discharge)
dt(discharge) = -div(upwind(discharge, vel)) - g*depth*grad(height)
on boundary: dn(height) = 0
on x.min, x.max { discharge.x = 0; dn(discharge.y) = 0 }
on y.min, y.max { discharge.y = 0; dn(discharge.x) = 0 }

integrate to 3.8 step 0.5*dx/sqrt(g*still) with ssprk3

var volume = 0
at 0.5 {
  expect norm(vel) < 1e-12
  height += 0.05*mound(2, 5, 0.5)
  volume = integral(depth)
}
print "the highest wave is {max(height) - still:.5f}"

param frame = 0.05
every frame: draw height to "shallow_water.gif" with viridis(range = 0.992..1.014), surface, elevation = 60
draw height to "shallow_water.png" with viridis(range = 0.992..1.014), surface, elevation = 60

expect integral(depth) == volume within 1e-9
