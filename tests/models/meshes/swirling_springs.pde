# Forces that no energy has get Newton's method. Each step divides a ring's radius, as a complex number, by a known factor.
# never says: in pieces
param n = 32
particles beads count n
links ring on beads joining index, (index + 1) % n
field u on beads = cos(2*pi*index/n)
field v on beads = sin(2*pi*index/n)
let E = sum((s.a.u - s.b.u)^2 + (s.a.v - s.b.v)^2 for s in ring)/2
dt(u) = -100*diff(E, v)*(u^2 + v^2)
dt(v) = 100*diff(E, u)*(u^2 + v^2)
integrate to 0.1 step 0.1 with backward_euler
let square = u^2 + v^2
expect square*(1 + (10*(2 - 2*cos(2*pi/n))*square)^2) == 1 within 1e-9
