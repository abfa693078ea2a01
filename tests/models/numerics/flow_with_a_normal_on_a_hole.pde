# says: leaks through an excluded region
grid x in 0..1 cells 12, y in 0..1 cells 12
exclude hole where (x - 0.5)^2 + (y - 0.5)^2 < 0.07
field v on faces = [0, -1]
on boundary: dot(v, normal) = 0
at start { project v: div(v) = 0 }
