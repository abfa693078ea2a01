# A pulse of unit area, a hundredth as wide as the stable step.
grid x in 0..1 cells 10
field u
dt(u) = 0.001*dxx(u)
on x.min: 0.001*dn(u) = exp(-((t - 40.3)/0.01)^2)/(0.01*sqrt(pi))
on x.max: dn(u) = 0
integrate to 100 with rk4
expect integral(u) == 1 within 1e-3
