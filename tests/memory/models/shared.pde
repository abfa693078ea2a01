# For ranks, and for an OpenCL device.
grid x in 0..1 cells 24, y in 0..1 cells 24
field u = x*y
field p
dt(u) = laplacian(u) - p
solve p with multigrid: laplacian(p) = u - mean(u)
on boundary { u = 0; dn(p) = 0 }
integrate to 2e-4 step 1e-4 with euler
print "{mean(u):.6f}"
save u to "u.npy"
