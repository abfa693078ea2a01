param rate = 1
param name = "first"
grid x in 0..1 cells 4
field u = x
dt(u) = -rate*u
integrate to 1 step 0.5 with euler
every 1 steps: save u to "{name}.npy"
every 1 steps: print sum(u)
