param n = 2048
grid x in 0..1 cells n, y in 0..1 cells n
field f = random()
field u
solve u: -laplacian(u) = f
on boundary: u = 0
print max(u)
