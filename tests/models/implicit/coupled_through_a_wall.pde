# A rod and a tank share their heat, so the total stays.
grid x in 0..1 cells 50
field u = 0
var tank = 3
dt(u) = dxx(u)
dt(tank) = -integral(dn(u), over = x.min)/2
on x.min: u = tank
on x.max: dn(u) = 0
integrate to 20 with trbdf2
every 1: expect 2*tank + integral(u) == 6 within 1e-6
expect u == 2 within 1e-5
