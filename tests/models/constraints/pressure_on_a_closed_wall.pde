# says: this value of 'p' has no effect on y.max
# never says: no effect on y.min
grid x in 0..1 cells 8 periodic, y in 0..1 cells 8
field vel on faces = [0, 0]
field p
dt(vel) = laplacian(vel) - grad(p) + [0, -1]
solve p: div(vel) = 0
on boundary: vel = [0, 0]
on y.max: p = 5
integrate to 0.01
expect p == 0.5 - y within 1e-6
