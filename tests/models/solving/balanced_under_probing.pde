# The nudges that judge stability unbalance the source, which the run itself never does.
# never says: imbalance
grid x in 0..2*pi cells 32 periodic, y in 0..2*pi cells 32 periodic
field u = 2*sin(x)*sin(y)
field psi
solve psi: laplacian(psi) = -u
dt(u) = -dy(psi)*dx(u) + dx(psi)*dy(u) + 0.1*laplacian(u)
integrate to 1 with rk4
expect u == 2*sin(x)*sin(y)*exp(-0.2*t) within 2e-3
