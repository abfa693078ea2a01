# Water in a box stays at rest, with the hydrostatic pressure, also in long implicit steps.
grid x in 0..1 cells 12, y in 0..1 cells 12
field vel on faces = [0, 0]
field p
dt(vel) = -advect(vel, vel) - grad(p) + [0, -9.81] + laplacian(vel)
solve p: div(vel) = 0
on boundary: vel = [0, 0]
integrate to 5 with esdirk4
expect norm(vel) < 1e-10
expect p == 9.81*(0.5 - y) within 1e-8
expect steps < 100
