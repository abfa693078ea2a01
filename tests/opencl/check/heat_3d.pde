param n = 256
param count = 200
grid x in 0..n cells n, y in 0..n cells n, z in 0..n cells n
field u = random()
dt(u) = 0.15*laplacian(u)
on boundary: u = 0
integrate to count step 1 with euler
