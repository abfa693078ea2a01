# Rows that hold their points suit multigrid whatever their sign and size beside the Laplacian's.
grid x in 0..1 cells 160, y in 0..1 cells 128
let exact = [x^2 - y^2, x*y]
let free = norm(position - [0.5, 0.45]) < 0.4
field u = [0, 0]
solve u with multigrid(iterations = 12): (if free then laplacian(u) else hadamard([1, -1e-3], u - exact)) = 0
on boundary: dn(u) = [0, 0]
expect u == exact within 1e-7
