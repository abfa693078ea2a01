# A wavelet sent along a pipe comes back from a sponge with the share of its height that was asked for.
import waves
param c = 2
grid x in 0..6 cells 600
option order = 4

expect ricker(0, 5) == 1
expect ricker(1/(sqrt(2)*pi*5), 5) == 0 within 1e-15
expect ricker(sqrt(1.5)/(pi*5), 5) == -2*exp(-1.5) within 1e-15
expect abs(ricker(1.5/5, 5)) < 1e-8

let damping = sponge(1, c, echo = 0.01)
field p = ricker(x - 3, 1.5)
field v on faces = [ricker(x - 3, 1.5)/c]
dt(p) = -c^2*div(v) - damping*p
dt(v) = -grad(p) - damping*v
on boundary: v.x = 0

integrate to 6/c step 0.002
expect p == 0.01*ricker(x - 3, 1.5) within 2e-5
