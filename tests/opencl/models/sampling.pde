# Sampling at computed points of a stretched axis, random numbers, and adaptive steps.
grid x in 0..1 cells 12 mapped (x + x^2)/2, y in 0..1 cells 6 periodic
field u = 3*x
field seen = u(0.25 + x/2, y + random())
field noise = random()
dt(u) = -u
integrate to 1 with dopri5(tolerance = 1e-5)
expect seen == 0.75 + 1.5*x within 1e-2
expect 0.35 < mean(noise) < 0.65
expect u == 3*x*exp(-1) within 1e-4
