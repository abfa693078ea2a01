# A vortex about the x axis: confinement pushes along the flow in its core.
import fluids
grid x in 0..0.25 cells 4 periodic, y in -2..2 cells 64, z in -2..2 cells 64

let r = norm([y, z])
field vel on faces = 2*exp(-r^2)*[0, -z, y]
let spin = 4*(1 - r^2)*exp(-r^2)
expect (0.3 < r < 0.8)*(confinement(vel)/dx - spin*[0, -z, y]/r) == [0, 0, 0] within 0.15
expect smoke_buoyancy(1, 3) == [0, 0, 2]
