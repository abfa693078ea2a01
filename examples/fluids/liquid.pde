# A drop falls into a still pool and digs a crater, which closes and throws up a jet.
# The water is where the level set φ is below 0; the air has no weight and no pressure.
# test with: --set n=24 --set frame=0.3 --to 0.3
import fluids
param n = 64
param g = 9.81
param depth = 0.25
param radius = 0.11
param frame = 0.015  # the time between pictures
grid x in 0..1 cells n, y in 0..1 cells n, z in 0..0.75 cells 3*n/4

field φ = min(z - depth, ball([0.5, 0.5, 0.6], radius))
field vel on faces = [0, 0, 0]
field p = 0  # the pressure over the density
on boundary { vel = [0, 0, 0]; dn(φ) = 0; dn(p) = 0 }
on z.max: dn(vel) = [0, 0, 0]

step {
  φ = maccormack(φ, vel)
  vel = semi_lagrangian(vel, vel) + dt*[0, 0, -g]
  project_liquid(vel, p, φ, tolerance = 1e-5)
  extend_velocity(vel, φ)
}
every 4 steps: redistance(φ)

integrate to 0.72 step 0.3/n

# The range only chooses a blue for the level 0.
def show(file) {
  draw φ to file with surface(elevation = 33), coolwarm(range = -1..7), title = "A drop in a pool at t = {t:.2f}"
}
every frame: show("liquid.gif")
at end: show("liquid.png")

# Until they meet, the pool's pressure bears the weight above it, and the drop falls freely, with no pressure.
at 0.15 {
  let drop = z > depth + 2*dz and φ < 0
  print "the drop falls at {-sum(drop*vel.z)/sum(drop):.4f}, and g*t is {g*t:.4f}"
  expect p == g*max(0, depth - z) within 1e-3
  expect drop*(vel.z + g*t) == 0 within 1e-3
}
