# Von Neumann's analysis gives ssprk3 with upwind3 a Courant number of 1.626, so a step of 0.0226 here.
# says: which is about 0.022
grid x in 0..1 cells 24 periodic, y in 0..1 cells 24 periodic, z in 0..1 cells 24 periodic
field u = random()
dt(u) = -advect(u, [1, 1, 1])
integrate to 0.05 step 0.025 with ssprk3
