# GMRES with multigrid on two fields in three dimensions, and Jacobi's method.
grid x in 0..1 cells 7, y in 0..1 cells 6, z in 0..1 cells 5
field a
field b
field c
on boundary: a = x
on boundary: b = y
on boundary: c = z
solve a, b with multigrid {
  laplacian(a) + dx(b) = 0
  laplacian(b) - a = -x
}
solve c with jacobi: c - 1e-3*laplacian(c) = z
expect a == x within 1e-6
expect b == y within 1e-6
expect c == z within 1e-6
