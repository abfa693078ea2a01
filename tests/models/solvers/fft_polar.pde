# The radius of a disc is such an axis.
grid polar r in 0..1 cells 48, theta in 0..2*pi cells 64 periodic
field u
solve u with fft(iterations = 1): laplacian(u) = 4
on boundary: u = 1 + cos(2*theta)
expect u == r^2*(1 + cos(2*theta)) within 1e-3
