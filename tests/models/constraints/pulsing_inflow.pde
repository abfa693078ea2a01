# A piston drives a plug of fluid, and the pressure is what accelerates it.
grid x in 0..2 cells 16, y in 0..1 cells 8 periodic
field vel on faces
field p
dt(vel) = -grad(p)
solve p: div(vel) = 0
on x.min: vel.x = sin(t)
on x.max: p = 1
integrate to 1 step 0.1 with rk4
expect vel == [sin(t), 0] within 1e-9
expect p == 1 + cos(t)*(2 - x) within 1e-8
