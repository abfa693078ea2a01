# At a Courant number of 1 this scheme only shifts its values, so any that the search for the limit had
# disturbed would show. Nor does looking at the run change it.
# never says: warning
grid x in 0..1 cells 64 periodic, y in 0..1 cells 64 periodic
field first = random()
field u = first
dt(u) = -advect(u, [1, 0], scheme = upwind1)
every 0.0123: expect max(u) == max(first) within 1e-13
integrate to 1 step dx with euler
expect steps == 64
expect u == first within 1e-13
