# Hagen-Poiseuille flow under a body force: the pressure is nothing but rounding, and still has to be solved for.
grid cylindrical r in 0..1 cells 16, z in 0..2 cells 8 periodic
field vel on faces = [0, 0]
field p
dt(vel) = -advect(vel, vel) - grad(p) + laplacian(vel) + [0, 4]
solve p: div(vel) = 0
on r.max: vel = [0, 0]
integrate to steady with esdirk4
expect vel.z == 1 - r^2 within 1e-3
expect steps < 130
