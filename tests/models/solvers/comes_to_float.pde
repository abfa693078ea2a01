# A field that was held at first keeps its mean once nothing holds it.
grid x in 0..1 cells 40, y in 0..1 cells 40
let rate = (2*sin(pi*dx/2)/dx)^2
let hold = max(0, 1 - t)
field u
solve u with multigrid: laplacian(u) - hold*(u - 3) = cos(pi*x)
on boundary: dn(u) = 0
integrate to 2 step 0.5
every 1 steps: expect u == 3 - cos(pi*x)/(rate + hold) within 1e-8
