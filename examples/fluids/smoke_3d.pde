# A plume of hot smoke is split by a bar, and billows above it.
# test with: --set n=28 --set frame=1.5 --to 1.5
import fluids
param n = 80
param swirl = 5    # the strength of the vorticity confinement
param frame = 0.1  # the time between pictures
grid x in 0..1 cells n, y in 0..1 cells n, z in 0..1.25 cells 5*n/4

param vent_at = [0.5, 0.5, 0.16]
param bar_at = [0.502, 0.5, 0.45]
let vent = inside(ball(vent_at, 0.08))
let from_bar = norm([x - bar_at.x, z - bar_at.z]) - 0.11
let bar = from_bar < 0

field vel on faces = [0, 0, 0]
field smoke = 0
on boundary { vel = [0, 0, 0]; dn(smoke) = 0 }

step {
  smoke, vel = max(vent, maccormack(smoke, vel)), semi_lagrangian(vel, vel)
  vel += dt*(smoke*upward() + confinement(vel, swirl))
  # The bar is fluid at rest that is too heavy for the pressure to move.
  vel = [0, 0, 0] where bar
  project vel with multigrid(weight = 1 + 1e4*bar, tolerance = 1e-5): div(vel) = 0
}

integrate to 5 step 3/n

let scene = max(smoke, inside(from_bar, dx))
every frame: draw scene to "smoke_3d.gif" with volume(azimuth = -75, elevation = 12), gray(range = 0..0.6)
draw scene to "smoke_3d.png" with volume(azimuth = -75, elevation = 12), gray(range = 0..0.6), title = "Smoke at t = {t}"
print "the smoke's centre is at a height of {integral(z*smoke)/integral(smoke):.3f}"

# A light ball must push half its own mass of air aside, so it sets off with 2/3 of its buoyancy.
when steps == 1 {
  let share = vel(vent_at).z/dt
  print "the smoke sets off with {share:.3f} of its buoyancy"
  expect share == 2/3 within 0.03
}
# Transport makes no new extremes, and the air neither piles up nor passes through the bar.
every 0.5 {
  expect -1e-12 <= smoke <= 1 + 1e-12
  expect div(vel) == 0 within 1e-3
  expect norm(vel(bar_at)) < 1e-3
}
