# The edges of the inclusions fall on no coarse grid's lines.
param n = 2048
grid x in 0..1 cells n, y in 0..1 cells n
field k = if sin(9*x)*sin(7*y) > 0.3 then 1000 else 1
field f = random()
field u
solve u with multigrid(tolerance = 1e-8): -div(harmonic(k)*grad(u)) = f
on boundary: u = 0
print max(u)
