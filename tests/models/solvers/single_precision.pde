# Rounding, not the tolerance, ends these solves.
option precision = single
grid x in 0..1 cells 300, y in 0..1 cells 200
let mode = sin(pi*x)*sin(pi*y)
field a
field b
field c
field d
solve a: -laplacian(a) = 2*pi^2*mode
solve b with multigrid: -laplacian(b) = 2e-20*pi^2*mode
solve c with direct: -laplacian(c) + c^3 = 2*pi^2*mode + mode^3
solve d: laplacian(d) = -pi^2*1e20*cos(pi*x)
on boundary { a = 0; b = 0; c = 0; dn(d) = 0 }
expect a == mode within 1e-4
expect b*1e20 == mode within 2e-4
expect c == mode within 2e-4
expect d/1e20 == cos(pi*x) within 1e-4
