# One unknown of a system has the answer 0, and so has no scale of its own.
grid x in 0..1 cells 40, y in 0..1 cells 40
field vel on faces = [0, 0]
field p
solve vel, p { laplacian(vel) - grad(p) = [0, 9.81]; div(vel) = 0 }
on boundary: vel = [0, 0]
expect vel == [0, 0] within 1e-11
expect p == 9.81*(0.5 - y) within 1e-8
