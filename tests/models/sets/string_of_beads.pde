# The slowest mode of beads on a string has the frequency 2 sin(π/2n).
param n = 50
particles beads count n + 1
links bits on beads joining index, index + 1 where index < n
field u on beads = sin(pi*index/n)
dtt(u) = -diff(sum((e.a.u - e.b.u)^2/2 for e in bits), u)
on beads where index == 0 or index == n: u = 0
integrate to 100 step 0.05 with yoshida4
expect u == cos(2*sin(pi/(2*n))*t)*sin(pi*index/n) within 1e-8
