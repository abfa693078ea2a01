# Two waves take a Krylov method two iterations; after one it is still far off.
grid x in 0..1 cells 32
let f = sin(pi*x) + sin(5*pi*x)
def rate(k) = (2*sin(k*dx/2)/dx)^2
let exact = sin(pi*x)/rate(pi) + sin(5*pi*x)/rate(5*pi)
field a
field b
field c
field d
solve a with cg(iterations = 1): -dxx(a) = f
solve b with cg(iterations = 2): -dxx(b) = f
solve c with gmres(iterations = 2): -dxx(c) = f
solve d with gsl_gmres(iterations = 2): -dxx(d) = f
on boundary { a = 0; b = 0; c = 0; d = 0 }
expect a == 2*f/(rate(pi) + rate(5*pi)) within 1e-13
expect b == exact within 1e-12
expect c == exact within 1e-12
expect max(abs(d - exact)) > 1e-6
