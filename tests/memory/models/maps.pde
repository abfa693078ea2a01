grid x in 0..1 cells 600, y in 0..1 cells 6
field u = sin(3*x)*y
dt(u) = -u
integrate to 0.1 step 0.1
every 1 steps: draw u to "u.gif" with image
every 1 steps: draw total = sum(u) to "total.png"
draw wind = [y, x] to "map.png"
save u to "heights.obj"
