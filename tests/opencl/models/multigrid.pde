# CG with multigrid on a field that floats, with odd periodic axes, where two points of one colour would meet.
option precision = single
grid x in 0..1 cells 21 periodic, y in 0..1 cells 19 periodic
field u
let wave = sin(2*pi*x)*cos(2*pi*y)
solve u with multigrid: laplacian(u) = -8*pi^2*wave
expect u == wave within 0.01
