# A region that the wave has not reached leaves it the model's order: at order 2 the error is 0.02.
# says: stencils that would reach this region have order 2
# never says: may grow
option order = 6
grid x in 0..4 cells 96 periodic, y in 0..0.5 cells 12 periodic
exclude hole where (x - 3.5)^2 + (y - 0.25)^2 < 0.02
def pulse(s) = exp(-30*(s - 1.5)^2)
field u = pulse(x)
dtt(u) = laplacian(u)
on hole: u = 0
integrate to 0.8 step 0.005 with rk4
expect u == (pulse(x - t) + pulse(x + t))/2 within 2e-4
