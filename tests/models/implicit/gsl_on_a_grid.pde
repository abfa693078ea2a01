# The derived Jacobian has the walls and the change with time in it.
grid x in 0..1 cells 20
field u = x
dt(u) = 100*dxx(u) - x*sin(t)
on x.min: u = 0
on x.max: u = cos(t)
integrate to 3 with gsl_bsimp(tolerance = 1e-8)
expect u == x*cos(t) within 1e-6
expect steps < 300
