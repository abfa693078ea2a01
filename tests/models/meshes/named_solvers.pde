# Each solver that fits a mesh reproduces a linear function. The vertices' areas differ, so CG needs them as weights.
mesh rectangle(2, 1, 12, 6)
let exact = 1 + 2*x - 3*y
field a
field b
field c
field d
field f
solve a with direct: laplacian(a) = 0
solve b with cg: laplacian(b) = 0
solve c with gmres: laplacian(c) = 0
solve d with jacobi: laplacian(d) = 0
solve f with gsl_gmres: laplacian(f) = 0
on boundary { a = exact; b = exact; c = exact; d = exact; f = exact }
expect [a, b, c, d, f] == [exact, exact, exact, exact, exact] within 1e-7
