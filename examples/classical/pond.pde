# Stones fall at random into a pond, and their ripples spread, cross and fade.
# test with: --set n=96
param n = 384
param c = 0.25         # the speed of a ripple
param damping = 1
param radius = 0.015   # of the dent that a stone makes
grid x in 0..1 cells n periodic, y in 0..1 cells n periodic

field h = 0
dtt(h) = c^2*laplacian(h) - damping*dt(h)

# An offset along an axis, taken the short way round.
def wrapped(s) = (s + 0.5) % 1 - 0.5

var stones = 0
every 0.4 {
  var a = random()
  var b = random()
  h -= exp(-(wrapped(x - a)^2 + wrapped(y - b)^2)/radius^2)
  stones += 1
}

integrate to 2.25 step 0.5*dx/c with verlet

every 0.0625: draw h to "pond.gif" with viridis(range = -0.08..0.08)
draw h to "pond.png" with viridis(range = -0.08..0.08)
save h to "pond.nc"

# Waves only move water about, so the pond lacks just what the dents took out.
expect integral(h) == -stones*pi*radius^2 within 1e-9
# A ring's height falls as it grows, so the dents have not stayed where they were made.
expect max(abs(h)) < 0.25
