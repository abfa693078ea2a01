# says: imbalance of 0.001
# says: it was removed
grid x in 0..1 cells 32 periodic
field u
solve u: dxx(u) = sin(2*pi*x) + 0.001
expect u == -sin(2*pi*x)/(2*sin(pi*dx)/dx)^2 within 1e-12
