# A layer that is heated from below, but too little to turn over. Its velocity is nothing but rounding.
grid x in 0..1 cells 12, y in 0..1 cells 12
field vel on faces = [0, 0]
field p
field T = 1 - y
dt(vel) = -advect(vel, vel) - grad(p) + [0, 1000*T] + laplacian(vel)
dt(T) = -advect(T, vel) + laplacian(T)
solve p: div(vel) = 0
on boundary { vel = [0, 0]; dn(T) = 0 }
on y.min, y.max: T = 1 - y
integrate to steady
expect norm(vel) < 1e-10
expect steps < 100
