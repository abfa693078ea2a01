# Adaptive steps jitter at the stability limit, which is not change.
# says: steady at
grid x in 0..1 cells 40
field u
dt(u) = dxx(u)
on x.min: u = 1
on x.max: u = 3
integrate to steady with bs3
expect u == 1 + 2*x within 1e-5
