# Cells that crowd at all four walls, in the units of a microchip.
param side = 1e-6
grid x in 0..1 cells 90 mapped side*(1 - cos(pi*x))/2, y in 0..1 cells 101 mapped side*(1 - cos(pi*y))/2
let exact = sin(pi*x/side)*sin(pi*y/side)
field u
solve u with multigrid(iterations = 7): -1e-11*laplacian(u) = 2e-11*(pi/side)^2*exact
on boundary: u = 0
expect u == exact within 4e-4
