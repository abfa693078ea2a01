# The step is 3.2 times the time to cross a cell, and only the faint diffusion is implicit.
# says: may be beyond the stability limit of the terms outside
grid x in 0..1 cells 64 periodic
field u = sin(2*pi*x)
dt(u) = -dx(u) + implicit(1e-4*dxx(u))
integrate to 5 step 0.05 with imex_euler
expect max(abs(u)) > 1e8
