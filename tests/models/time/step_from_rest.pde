# The expression is infinite at first, and then huge. The pattern moves by t^3/6.
grid x in 0..1 cells 100 periodic
field u = sin(2*pi*x)
field speed = 0
dt(speed) = t
dt(u) = -advect(u, speed)
when t >= 2: stop
integrate to inf step 0.5*dx/max(speed) with ssprk3
expect u == sin(2*pi*(x - 8/6)) within 5e-3
