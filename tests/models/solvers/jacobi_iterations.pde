# Each sweep of plain Jacobi multiplies the error of a wave by the mean of its cosines.
grid x in 0..1 cells 16 periodic, y in 0..1 cells 16 periodic
let mode = sin(2*pi*x)*sin(4*pi*y)
let gain = (cos(2*pi*dx) + cos(4*pi*dy))/2
field u
solve u with jacobi(iterations = 7): -laplacian(u) = 4*(1 - gain)/dx^2*mode
expect u == (1 - gain^7)*mode within 1e-13
