# Hot smoke rises from a vent, parts round a post and curls. These are Stam's stable fluids: carry, push, project.
# MacCormack's transport keeps the smoke sharp, and vorticity confinement keeps the eddies alive.
# test with: --set n=48 --set frame=1 --to 2
import fluids
param n = 320
param swirl = 3       # the strength of the confinement
param cooling = 0.05  # the rate at which heat is lost
param weight = 0.1    # of the soot, against the lift of the heat
param frame = 0.05    # the time between pictures
grid x in 0..1 cells n, y in 0..1.25 cells 5*n/4

param vent_at = [0.5, 0.15]
param post_at = [0.503, 0.5]
let vent = inside(ball(vent_at, 0.04))
let post = ball(post_at, 0.035) < 0

field vel on faces = [0, 0]
field smoke = 0
field heat = 0
on boundary { vel = [0, 0]; dn(smoke) = 0; dn(heat) = 0 }

step {
  smoke = max(vent, maccormack(smoke, vel, order = 2))
  heat = max(vent, exp(-cooling*dt)*semi_lagrangian(heat, vel, order = 2))
  vel = semi_lagrangian(vel, vel, order = 2)
  vel += dt*(smoke_buoyancy(smoke, heat, weight) + confinement(vel, swirl))
  # The post is fluid at rest that is too heavy for the pressure to move.
  vel = [0, 0] where post
  project vel with multigrid(weight = 1 + 1e4*post, tolerance = 1e-6): div(vel) = 0
}

integrate to 5 step 3/n

let density = if post then 0/0 else smoke
every frame: draw density to "smoke.gif" with magma(range = 0..1)
draw density to "smoke.png" with magma(range = 0..1), title = "Smoke at t = {t}"
print "the smoke's centre is at a height of {integral(y*smoke)/integral(smoke):.3f}"

# A light disc must push its own mass of air aside, so it sets off with half of its buoyancy.
when steps == 1 {
  let share = vel(vent_at).y/(dt*(1 - weight))
  print "the smoke sets off with {share:.3f} of its buoyancy"
  expect share == 1/2 within 0.03
}
# Transport makes no new extremes, and the air neither piles up nor passes through the post.
every 0.5 {
  expect -1e-12 <= smoke <= 1 + 1e-12
  expect div(vel) == 0 within 1e-3
  expect norm(vel(post_at)) < 1e-3
}
