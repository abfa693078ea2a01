# A sharp block is stirred against the walls, round an obstacle, at three cells a step.
import fluids
grid x in 0..1 cells 32, y in 0..1 cells 32
exclude post where ball([0.7, 0.6], 0.12) < 0

field vel on faces = [sin(pi*x)*cos(pi*y), -cos(pi*x)*sin(pi*y)]
field plain = x < 0.4 and y < 0.5
field sharp = plain
on boundary { vel = [0, 0]; dn(plain) = 0; dn(sharp) = 0 }
on y.min: sharp = 0

step {
  plain, sharp = semi_lagrangian(plain, vel), maccormack(sharp, vel, order = 2)
  expect -1e-12 <= plain <= 1 + 1e-12
  expect -1e-12 <= sharp <= 1 + 1e-12
}
integrate to 2 step 0.1
expect max(sharp) > 0.5
