# Two phases separate in a box that nothing enters or leaves.
param n = 4096
param count = 100
grid x in 0..n cells n, y in 0..n cells n
field c = random() - 0.5
let mu = c^3 - c - laplacian(c)
dt(c) = 0.02*laplacian(mu)
on boundary { dn(c) = 0; dn(mu) = 0 }
integrate to count step 1 with euler
print mean(c^2)
