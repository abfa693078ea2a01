# Two staggered fields that read each other: plane strain, with a displacement that the grid holds exactly.
grid x in 0..1 cells 60, y in 0..1 cells 45
let exact = [x*y, x - 2*x*y]
field d on faces = [0, 0]
solve d with multigrid(iterations = 10): div(grad(d) + transpose(grad(d))) + 2*grad(div(d)) = [-6, 3]
on boundary: d = exact
expect d == exact within 1e-7
