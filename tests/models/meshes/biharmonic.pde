# An equation that reaches two rings of vertices has an exact matrix too: one solve with it is all that it takes.
# test with: --stats
# says: 1 solves by direct, 1 Newton steps, 1 iterations
mesh sphere(3)
field u
let known = x*y + z^3
solve u: laplacian(laplacian(u)) + u = laplacian(laplacian(known)) + known
expect u == known within 1e-8
