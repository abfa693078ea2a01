# The flow beside the wall leaves, but the value there sends a shock in, at the speed (1 - 3)/2.
option order = 4
grid x in 0..1 cells 100
field u = 1
dt(u) = -dx(flux(u^2/2, u, u))
on x.min: u = 1
on x.max: u = -3
integrate to 0.5 step 0.0005 with ssprk3
expect u(0.45) == 1 within 1e-2
expect u(0.55) == -3 within 1e-2
