# A short run on a large grid cannot afford to look everywhere at the start.
# says: beyond the stability limit
grid x in 0..1 cells 400 periodic, y in 0..1 cells 400 periodic
field k = 1 + 3*exp(-20000*((x - 0.7)^2 + (y - 0.2)^2))
field u = random()
dt(u) = div(k*grad(u))
integrate to 8*dx^2 step dx^2/5 with euler
