# A compact stencil stands in for a wide one, on an insulated box whose answer floats.
option order = 6
grid x in 0..1 cells 64, y in 0..2 cells 83 periodic
let exact = cos(pi*x)*sin(pi*y)
field u
solve u with multigrid(iterations = 12): laplacian(u) = -2*pi^2*exact
on boundary: dn(u) = 0
expect u == exact within 1e-7
