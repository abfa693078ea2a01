# Water stands in a tank, is given a push, and sloshes. Its surface is where the level set φ is 0.
# test with: --set n=32 --set frame=1
import fluids
param n = 192
param g = 9.81
param depth = 0.4
param height = 0.05  # of the wave
param frame = 0.05   # the time between pictures
grid x in 0..1 cells n, y in 0..0.5 cells n/2

field φ = y - depth
field vel on faces = [0, 0]
field p = 0  # the pressure over the density
on boundary { dn(φ) = 0; dn(p) = 0 }
on x.min, x.max { vel.x = 0; dn(vel.y) = 0 }
on y.min, y.max { vel.y = 0; dn(vel.x) = 0 }

step {
  φ, vel = maccormack(φ, vel), maccormack(vel, vel)
  vel += dt*[0, -g]
  project_liquid(vel, p, φ)
  extend_velocity(vel, φ)
}
every 10 steps: redistance(φ)

# Linear theory's slowest mode, half a wavelength to the tank.
param k = pi
param ω = sqrt(g*k*tanh(k*depth))

at 0.1 {
  # So far the pool has stood still, and the pressure has borne the weight above it.
  expect p == g*max(0, depth - y) within 1e-6
  expect (φ < 0)*norm(vel) == 0 within 1e-6
  vel = grad(height*g/ω*cos(k*x)*cosh(k*y)/cosh(k*depth))
}

# The period lies between two times at which the centre of mass passes the middle, going right.
let water = inside(φ)
let offset = integral((x - 0.5)*water)
var passed = 0
var period = 0
when t > 0.2 and offset > 0 {
  let now = t - offset/integral(vel.x*water)
  period, passed = now - passed, now
}

integrate to 2.1 step 0.5/n

let flow = (φ < 0)*vel
let speed = if φ < 0 then norm(vel) else 0/0
every frame: draw speed to "liquid_sloshing.gif" with viridis(range = 0..0.25), arrows = flow
draw speed to "liquid_sloshing.png" with viridis(range = 0..0.25), arrows = flow

print "the period is {period:.4f}, and {2*pi/ω:.4f} in linear theory"
expect period == 2*pi/ω within 0.015
expect integral(water) == depth within 0.002
