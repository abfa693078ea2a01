# With nothing named, the run finds its own way to the steady flow, though one component is only rounding.
grid x in 0..1 cells 8 periodic, y in 0..1 cells 32
field vel on faces
field p
dt(vel) = -advect(vel, vel) - grad(p) + laplacian(vel) + [8, 1]
solve p: div(vel) = 0
on boundary: vel = [0, 0]
integrate to steady
expect vel == [4*y*(1 - y) + dy^2, 0] within 1e-5
expect p == y - 1/2 within 1e-7
expect steps < 2000
