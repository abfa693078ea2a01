# On periodic axes any symmetric stencil fits, with mixed derivatives too.
option order = 6
grid x in 0..2*pi cells 24 periodic, y in 0..2*pi cells 20 periodic, z in 0..2*pi cells 18 periodic
let mode = sin(x)*cos(y)*sin(z)
field u
solve u with fft(iterations = 1): laplacian(laplacian(u)) + u = 10*mode
expect u == mode within 1e-5
