# A bead is dragged through a damper by one that moves at speed 1.
particles beads count 2
links dampers on beads joining index, index + 1 where index < 1
field q on beads = 0
dtt(q) = sum(dt(e.a.q) + dt(e.b.q) - 2*dt(q) for e in incident(dampers))
on beads where index == 0: q = t
integrate to 1 step 0.01 with rk4
expect sum(q*index) == t - 1 + exp(-t) within 1e-9
