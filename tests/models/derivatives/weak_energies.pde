# says: this energy takes a slope of 'a' across two cells
# says: no term for the flux that a condition of 'b' lets through
# says: does not keep both conditions of 'c'
# never says: 'd'
grid x in 0..1 cells 16
field a; field b; field c; field d on nodes
on boundary { a = 0; dn(b) = 1; c = 0; dn(c) = 0; d = 0; dn(d) = 0 }
expect variation(integral(dx(a)^2), a) == 0
expect variation(integral(dot(grad(b), grad(b))), b) == 0
expect variation(integral(dxx(c)^2), c) == 0
expect variation(integral(dxx(d)^2), d) == 0
