# On a ring, a rigid rotation moves the angle alike at every radius, and turns a vector that it carries.
import fluids
grid polar r in 1..2 cells 24, theta in 0..2*pi cells 128 periodic

field vel on faces = [0, r]
field dye = cos(theta)
field east on faces = [cos(theta), -sin(theta)]
step: dye, east = maccormack(dye, vel), semi_lagrangian(east, vel)
integrate to 0.5 step 0.02

expect dye == cos(theta - t) within 5e-3
expect east == [cos(theta), -sin(theta)] within 0.02

field φ = r - 1.5
expect curvature(φ) == 1/r within 1e-9
expect cell_size() == 1/24 within 1e-12
