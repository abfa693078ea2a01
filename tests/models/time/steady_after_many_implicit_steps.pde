# The walls disagree with the start, which takes trbdf2 some 900 steps. Each later one adds a third to the time.
# says: steady at
grid x in 0..1 cells 64, y in 0..1 cells 12
field u
dt(u) = laplacian(u)
on boundary: u = x + 2*y
integrate to steady with trbdf2
expect max(abs(u - x - 2*y)) < 1e-12
expect t < 1e6
