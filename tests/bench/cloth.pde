# Springs along the edges of a square cloth of n by n vertices, which hangs from two corners.
param n = 256
param count = 100
mesh rectangle(1, 1, n - 1, n - 1)
param m = 0.2/n^2
param h = 0.005/n

field pos = position
let stretch = sum(500/2*(norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges)
dtt(pos) = -diff(stretch, pos)/m + [0, 0, -9.81] - 2*dt(pos)
on vertices where index == 0 or index == n - 1: pos = position

integrate to count*h step h with symplectic_euler
print "{sum(pos.z*(1 + x)):.15e}"
