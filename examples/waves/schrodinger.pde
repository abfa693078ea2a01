# A particle meets a wall with two slits. Most of its wave bounces back; the rest goes through both, and interferes.
# The units make Planck's constant and the mass 1. In the pictures, the hue is the wave's phase.
# test with: --set n=32 --set frames=1
import complex
param n = 128
param k = 2*pi      # the momentum, for a wavelength of 1
param width = 1.2   # of the packet at the start
param apart = 2.4   # the distance between the slits
param slit = 0.9    # the width of each
param frames = 45
option order = 6
grid x in -12..12 cells 4*n periodic, y in -9..9 cells 3*n periodic

def band(s, size) = (1 - tanh((abs(s) - size/2)/0.08))/2
field wall = band(x, 0.4)*(1 - band(abs(y) - apart/2, slit))
let V = 10*k^2/2*wall

# Along one axis, a Gaussian packet in empty space: it drifts at the speed k, and spreads.
def packet(s, k) {
  let spread = [1, t/(2*width^2)]
  let envelope = times(complex_exp(quotient([-(s - k*t)^2/(4*width^2), 0], spread)), complex_power(spread, -1/2))
  return times(envelope, from_polar((2*pi*width^2)^-0.25, k*s - k^2*t/2))
}
let free = times(packet(x + 6, k), packet(y, 0))

field psi = free
dt(psi) = i*(laplacian(psi)/2 - V*psi)
let chance = modulus(psi)^2

integrate to 1.8 step 2/(6.1/dx^2 + 10*k^2/2) with rk4

let picture = phase_colour(psi, full = 0.14) + wall*[0.8, 0.8, 0.8]
every 1.8/frames: draw picture to "schrodinger.gif" with rgb, title = "Two slits"
draw picture to "schrodinger.png" with rgb, title = "Two slits"

# Until it feels the wall, the packet is a free one. The particle is always somewhere.
at 0.1: expect psi == free within 0.01
expect integral(chance) == 1 within 1e-3

# Young's fringes: the wave cancels where one slit is half a wavelength farther than the other, and adds at a whole one.
def fringe(lag) = chance(5, lag/2*sqrt(1 + 4*5^2/(apart^2 - lag^2)))
let wavelength = 2*pi/k
print "the total chance is {integral(chance):.5f}, of which {integral(chance*(x > 0)):.3f} is past the wall"
print "the first dark fringe has {fringe(wavelength/2)/fringe(0):.3f} of the middle's brightness"
expect fringe(wavelength/2) < 0.05*fringe(0)
expect fringe(wavelength) > 0.3*fringe(0)
