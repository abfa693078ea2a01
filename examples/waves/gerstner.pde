# Gerstner's waves. The water moves in circles, which crowds it into sharp crests with broad troughs between.
# test with: --set n=48 --to 0.2
import waves
param n = 160
param g = 9.81
param A = 1.1         # the swell's amplitude and length, in metres
param length = 14
option order = 4
grid x in 0..2.5*length cells n, y in 0..2*length cells n

let swell = wave(A, length, heading = 0.15, gravity = g)
def ripple(j) = wave(0.008*length*0.8^j, 0.6*length*0.8^j, heading = sin(2.4*j + 1), phase = j^2, gravity = g)
let chop = [ripple(j) for j in 0..9]

# The grid names each drop by its place of rest; P is where the drop is now.
let rest = [x, y, 0]
let P = gerstner([swell]) + gerstner(chop) - rest

let period = 2*pi/wave_frequency(swell)
integrate to period step period/32

every 1 steps: draw P.z to "gerstner.gif" with blues(range = -1.5..2), points = P
draw P.z to "gerstner.png" with blues(range = -1.5..2), points = P, title = "Gerstner's waves"
every 4 steps: save P.z to "gerstner_{steps:02d}.obj" with points = P

def drop(time) = gerstner([swell], time = time)
let h = 1e-3
let acceleration = (drop(t + h) - 2*drop(t) + drop(t - h))/h^2
let felt = acceleration + [0, 0, g]
let misfit = norm(felt/norm(felt) - parametric_normal(drop(t)))

every 4 steps {
  # Under the swell alone each drop keeps to a circle about its place of rest.
  expect norm(drop(t) - rest) == A within 1e-12
  # That solves Euler's equations exactly. The air's pressure is even, so the force on a drop is square to the surface.
  expect misfit < 1e-3
}
print "the force on a drop is within {max(misfit):.1e} radians of the normal"
