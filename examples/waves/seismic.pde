# A seismic shot. A blow on the ground sends shear waves into layered rock, and a line of receivers records what
# comes back. u is the ground's motion across the plane of the picture. Lengths are in km, and times in seconds.
# test with: --set n=56 --set f=6 --set frames=1
import waves
param n = 320       # cells from top to bottom
param f = 18        # the blow's frequency
param depth = 0.6   # of the first layer
param speeds = [1.5, 2.4, 1.9, 3.2]
param densities = [1.8, 2.4, 2.1, 2.7]
param shot = -0.2
param offsets = [0.1*k for k in 1..12]
param frames = 56
option order = 4
grid x in -2..2 cells 2*n, z in -2..0 cells n

# Under the flat first layer, the rock is folded into a dome. A cell that a floor cuts has a share of each rock.
let floors = [-depth, -1.3 + 0.3*exp(-((x - 0.3)/0.6)^2), -1.6 + 0.3*exp(-((x - 0.3)/0.8)^2)]
def layered(value) = value[0] + sum((value[k + 1] - value[k])*clamp((floors[k] - z)/dz + 0.5, 0, 1) for k in 0..2)
field c = layered(speeds)
field rho = layered(densities)
field stiffness = rho*c^2

# The earth goes on beyond the sides and the bottom, so waves must not come back from there.
field damping = sponge(0.35, c, distance = min(x - x.min, x.max - x, z - z.min))
field blow = exp(-((x - shot)^2 + z^2)/dx^2)/dx^2
let clock = t - 1.5/f

field u = 0
rho*(dtt(u) + 2*damping*dt(u) + damping^2*u) = div(stiffness*grad(u)) + ricker(clock, f)*blow
on boundary: dn(u) = 0

integrate to 1.4 step 0.4*dx/max(v for v in speeds) with verlet

let trace = [u(shot + offset, 0) for offset in offsets]
every 0.004: save trace to "seismic.csv"

let rock = [0.98, 0.94, 0.84] - (c - 1.5)*[0.17, 0.2, 0.2]
let tint = tanh(u/0.006)
let picture = (1 - abs(tint))*rock + abs(tint)*(if tint > 0 then [0.75, 0.05, 0.1] else [0.05, 0.2, 0.6])
every 1.4/frames: draw picture to "seismic.gif" with rgb, title = "A shot over a dome", labels = ["x (km)", "z (km)"]
at 0.95: draw picture to "seismic.png" with rgb, title = "A shot over a dome", labels = ["x (km)", "z (km)"]

# A pulse arrives at the mean time of its energy. The third receiver hears one along the ground, and then the
# echo from the first floor, as if from the shot's mirror image.
let rays = [offsets[2], sqrt(offsets[2]^2 + (2*depth)^2)]/speeds[0]
var energy = [0, 0]
var moment = [0, 0]
step {
  let heard = trace[2]^2*[abs(clock - ray) < 0.2 for ray in rays]
  energy += heard
  moment += clock*heard
}
let arrivals = [moment[k]/energy[k] for k in 0..1]
print "the direct wave and the echo arrive at {arrivals:.4f} s; rays give {rays:.4f}"
expect arrivals == rays within 0.05/f
