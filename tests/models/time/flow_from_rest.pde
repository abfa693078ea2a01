# At first there is no stability limit at all. The wave is back after each period.
# says: chosen for stability rather than accuracy
grid x in 0..1 cells 200 periodic
field u = sin(2*pi*x)
dt(u) = -sin(t)*dx(u)
integrate to 20*pi with rk4
expect u == sin(2*pi*x) within 1e-4
