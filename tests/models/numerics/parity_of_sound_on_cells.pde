# The speed is a plain number that starts at 0, and is odd because the pressure is even.
# never says: even or odd
param k = 3.8317059702075125
option order = 4
grid polar r in 0..1 cells 32
field p = bessel_j(0, k*r)
field u
dt(p) = -dr(u) - u/r
dt(u) = -dr(p)
on r.max { u = 0; dn(p) = 0 }
integrate to 0.3 step 0.002 with rk4
expect u == bessel_j(1, k*r)*sin(k*t) within 2e-5
