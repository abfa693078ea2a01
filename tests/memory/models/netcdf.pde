param rate = 1
grid x in 0..1 cells 4, y in 0..1 cells 4
particles dust count 3
field u = x*y
field mass on dust = index
dt(u) = -rate*u
integrate to 0.2 step 0.1
every 1 steps: save u to "u.nc"
save mass to "mass.nc"
