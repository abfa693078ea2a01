grid x in 0..1 cells 40
field a
field b
field c
field u
var shift = 0
solve a with gmres: dxx(a) - 1e3*a + exp(a) = 0
solve b with gsl_gmres: dxx(b) - 1e3*b = x
solve c with jacobi: dxx(c) - 1e4*c = x
solve u, shift { dxx(u) + shift = x; mean(u) = 0 }
on boundary { a = 0; b = 0; c = 0; dn(u) = 0 }
print "{[mean(a), mean(b), mean(c), shift]:.7f}"
