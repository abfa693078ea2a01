# So do those that need no grid.
var a = [0, 0]
var b = [0, 0]
var c = [0, 0]
var d = [0, 0]
def product(v) = [4*v.x + v.y, v.x + 3*v.y]
solve a with cg: product(a) = [6, 7]
solve b with gmres: product(b) = [6, 7]
solve c with jacobi: product(c) = [6, 7]
solve d with gsl_gmres: product(d) = [6, 7]
expect a == [1, 2] within 1e-9
expect b == [1, 2] within 1e-9
expect c == [1, 2] within 1e-9
expect d == [1, 2] within 1e-9
