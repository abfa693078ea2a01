# Adaptive steps, sampling, reductions and a multigrid solve in every stage. It calls no function of SLEEF's,
# so that the program needs no library.
param n = 200
param count = 1
grid x in 0..1 cells n, y in 0..1 cells n periodic
field u = x*(1 - x)*(1 + random())
field p
solve p with multigrid: div((1 + x)*grad(p)) = u - mean(u)
on x.min, x.max: dx(p) = 0
dt(u) = 10*p + u(1 - x, y + 0.1) - max(u)*u
integrate to count with dopri5(tolerance = 1e-4)
