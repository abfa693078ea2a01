# A Gaussian stream function: its vorticity falls outward in the core, so confinement pushes along the flow there.
import fluids
grid x in -2..2 cells 96, y in -2..2 cells 96

let r = norm(position)
field vel on faces = 2*exp(-r^2)*[-y, x]
let spin = 4*(1 - r^2)*exp(-r^2)
let core = 0.3 < r < 0.8
expect core*(confinement(vel, 3)/(3*dx) - spin*[-y, x]/r) == [0, 0] within 0.1

# A rigid rotation has no centre of vorticity to spin about.
field rigid on faces = [-y, x]
expect confinement(rigid) == [0, 0] within 1e-9
expect confinement(0*rigid) == [0, 0]

expect buoyancy(10, expansion = 1/300) == [0, 0.327] within 1e-12
expect buoyancy(2, gravity = [3, 0]) == [-6, 0]
expect smoke_buoyancy(2, 5, weight = 0.5, lift = 3) == [0, 14]
