# The balance is asked of the equation that does not hold the floating field.
grid x in 0..1 cells 40, y in 0..1 cells 40
let rate = (2*sin(pi*dx/2)/dx)^2
field a = 2
field b
solve a, b { laplacian(a) = b; laplacian(b) = cos(pi*x) }
on boundary { dn(a) = 0; dn(b) = 0 }
expect a == 2 + cos(pi*x)/rate^2 within 1e-9
