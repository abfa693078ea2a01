# exit: 2
# says: 'fft' cannot solve for 'u': it works only on a grid; use 'with direct'
mesh sphere(2)
field u
solve u with fft: laplacian(u) - u = x
print max(u)
