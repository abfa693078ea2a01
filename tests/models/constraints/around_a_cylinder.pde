# All that enters must pass the cylinder, and as much on either side.
grid x in -2..2 cells 64, y in -1..1 cells 32
exclude cylinder where x^2 + y^2 < 0.3^2
field vel on faces = [1, 0]
field p
dt(vel) = -advect(vel, vel) - grad(p) + 0.05*laplacian(vel)
solve p: div(vel) = 0
on boundary: vel = [1, 0]
on cylinder: vel = [0, 0]
on x.max { dn(vel) = [0, 0]; p = 0 }
integrate to 0.5 step 0.01 with ssprk3
expect div(vel) == 0 within 1e-7
expect integral(vel.x, over = x.max) == 2 within 1e-8
expect vel(0, 0.6).x == vel(0, -0.6).x within 1e-6
