param n = 128
grid x in 0..1 cells n, y in 0..1 cells n, z in 0..1 cells n
field k = 1 + 0.9*sin(9*x)*sin(7*y)*sin(5*z)
field f = random()
field u
solve u with multigrid(tolerance = 1e-8): -div(k*grad(u)) = f
on boundary: u = 0
print max(u)
