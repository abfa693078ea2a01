# Kármán's vortex street behind a cylinder in a channel, at Re = 100: Schäfer and Turek's benchmark 2D-2 (1996).
# test with: --set n=7 --set frame=0.8 --to 2.4
param n = 24
param ν = 0.001
param U = 1        # the mean inflow; its peak is 1.5 times that
param D = 0.1
param H = 0.41

# Cells are a third as wide within w of c as they are far from it.
def squeezed(s, c, w) = s - 0.7*w*tanh((s - c)/w)
def crowded(s, L, c, w) = L*(squeezed(s, c, w) - squeezed(0, c, w))/(squeezed(L, c, w) - squeezed(0, c, w))
grid x in 0..2.2 cells 8*n mapped crowded(x, 2.2, 0.4, 0.4),
     y in 0..H cells 3*n mapped crowded(y, H, 0.2, 0.15)
exclude cylinder where (x - 0.2)^2 + (y - 0.2)^2 < (D/2)^2

let inflow = [6*U*y*(H - y)/H^2, 0]
# A push across the wake starts the shedding sooner.
let push = [0, 0.75*U*exp(-((x - 0.35)^2 + (y - 0.2)^2)/D^2)]

field vel on faces = inflow + push
field p
dt(vel) = -advect(vel, vel, scheme = centered) - grad(p) + ν*laplacian(vel)
# The pressure's matrix never changes, so it is factored once, and one pass through the factors is exact.
solve p with direct(iterations = 1): div(vel) = 0

on y.min, y.max, cylinder: vel = [0, 0]
on x.min: vel = inflow
on x.max { dn(vel) = [0, 0]; p = 0 }

integrate to 3.2 step 0.06/(n*U) with rk4

# The wake swings upward once for each pair of vortices. The first swings are slower, and are left out.
var swings = 0
var first = 0
var last = 0
when vel(0.4, 0.2).y > 0 {
  if t > 1.3 {
    if swings == 0 { first = t }
    swings += 1
    last = t
  }
}
let strouhal = (swings - 1)/(last - first)*D/U

let vorticity = curl(vel)
param frame = 0.04
every frame: draw vorticity to "cylinder.gif" with coolwarm(range = -30..30)
draw vorticity to "cylinder.png" with coolwarm(range = -30..30)
print "Strouhal number {strouhal:.4f}"

# The benchmark's range is 0.295 to 0.305. A coarse grid adds an error of second order.
expect strouhal == 0.3 within max(0.005, 1.5/n^2)
# The street sustains itself: long after the push, fluid still crosses the middle of the channel.
expect max(abs(vel(0.4 + 0.05*i, 0.2).y) for i in 0..4) > U/2
