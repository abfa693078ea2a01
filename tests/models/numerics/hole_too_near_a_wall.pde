# exit: 3
# says: the gap between y.min and an excluded region must be at least 6 cells wide
# says: undamped waves may grow slowly
option order = 4
grid x in 0..1 cells 20 periodic, y in 0..1 cells 20
exclude hole where (x - 0.5)^2 + (y - 0.3)^2 < 0.04
field u
dtt(u) = div((1 + y)*grad(u))
on boundary: u = 0
integrate to 0.1
