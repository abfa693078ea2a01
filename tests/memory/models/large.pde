# Large enough for tiles, threads, huge pages and a sampled stable step.
grid x in 0..1 cells 512, y in 0..1 cells 512
field u = x*y
dt(u) = laplacian(u)
on boundary: u = 0
integrate to 2e-6 step 5e-7 with euler
every 4 steps: save u to "u.npy"
