# A pool under gravity: the wet part stays at rest as its level changes, and the dry part falls.
grid x in 0..1 cells 48, y in 0..1 cells 48
field vel on faces
on boundary: dot(vel, normal) = 0
let level = 0.25 + t/4
step {
  vel = [0, -1]
  project vel: div(vel) = 0 where y < level
  expect max(norm(vel)*(y < level)) == 0 within 1e-8
  expect vel(0.5, 0.9).y == -1
}
integrate to 2 step 1
