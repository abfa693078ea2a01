grid x in 0..1 cells 4
field u = x
dt(u) = -1e6*(u - cos(t))
integrate to 1
print mean(u)
