# Nothing happens for a long time, and the run waits for the last point to switch.
grid x in 0..1 cells 4
field u
dt(u) = (t > 1000 + 1000*x) - u
integrate to steady
expect u == 1 within 1e-4
