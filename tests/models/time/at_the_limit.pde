# Leapfrog at a Courant number of exactly 1 is stable, and exact.
# never says: warning
param c = 3e8
grid x in 0..1 cells 200 periodic
field u = sin(2*pi*x)
dtt(u) = c^2*dxx(u)
integrate to 1/c step dx/c with leapfrog
expect u == sin(2*pi*x) within 1e-10
