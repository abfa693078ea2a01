# Here neither the volumes nor a constant are the left null vector, since the equation is not conservative.
# never says: imbalance
grid x in 0..1 cells 96 mapped x*(1 + x)/2, y in 0..1 cells 80 mapped y*(2 + y)/3
field exact = cos(pi*x)*cos(2*pi*y)
field u = 1
solve u: (1 + x*y)*laplacian(u) + 3*dx(u) = (1 + x*y)*laplacian(exact) + 3*dx(exact)
on boundary { dn(u) = 0; dn(exact) = 0 }
expect u == 1 + exact - mean(exact) within 1e-8
