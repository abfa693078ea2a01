# Particles beside a grid sample its velocity, and come back after one turn.
grid x in -1..1 cells 16, y in -1..1 cells 16
field vel on faces = [-y, x]
field u = cos(pi*x)
dt(u) = 0.01*laplacian(u)
on boundary: dn(u) = 0
particles dust count 1000
field home on dust = [random(), random()]/2
field pos on dust = home
dt(pos) = vel(pos)
integrate to 2*pi step pi/200 with rk4
expect pos == home within 1e-8
expect u == exp(-0.01*pi^2*t)*cos(pi*x) within 0.005
expect mean(home) == [0.25, 0.25] within 0.02
