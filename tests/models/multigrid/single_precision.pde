# Fields of floats, on nodes, around a hole.
option precision = single
grid x in -1..1 cells 90, y in -1..1 cells 90
exclude hole where x^2 + y^2 < 0.16
let exact = log(x^2 + y^2)
field u on nodes
solve u with multigrid: laplacian(u) = 0
on boundary: u = exact
expect u == exact within 4e-3
