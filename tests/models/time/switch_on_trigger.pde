# No stage sees the wrong side of a switch, and a trigger at the same instant costs no sliver of a step.
var q = 0
var shortest = 1
dt(q) = if 0.3 <= t < 0.6 then 1 else 0
step { shortest = min(shortest, dt) }
every 0.1: expect q == clamp(t - 0.3, 0, 0.3) within 1e-14
integrate to 1 with dopri5
expect shortest > 1e-6
