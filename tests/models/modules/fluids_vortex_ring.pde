# Radius and height are a left-handed pair. Confinement must still push along the flow in a vortex ring's core.
import fluids
grid cylindrical r in 8..12 cells 64, z in -2..2 cells 64

let q = norm([r - 10, z])
field vel on faces = 2*exp(-q^2)*[-z, r - 10]
let spin = 4*(1 - q^2)*exp(-q^2)
expect (0.3 < q < 0.8)*(confinement(vel)/dr - spin*[-z, r - 10]/q) == [0, 0] within 0.1
