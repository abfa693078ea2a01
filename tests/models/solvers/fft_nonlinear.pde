# The transform of the first guess serves Newton's method to the end.
grid x in 0..1 cells 32, y in 0..1 cells 32
field u
solve u with fft: laplacian(u) = 40*sinh(u) - 50
on boundary: u = 0
expect laplacian(u) == 40*sinh(u) - 50 within 1e-7
