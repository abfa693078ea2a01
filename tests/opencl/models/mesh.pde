# Sets without a grid: ends, sums at the vertices, a pin and reductions. The vertices fill two slices and a bit.
mesh rectangle(2, 1, 6, 4)
links ties on vertices joining index, 34 - index where index < 3
field u = 1 + 2*x - 3*y
dt(u) = laplacian(u)
on boundary: u = 1 + 2*x - 3*y
integrate to 0.002 step 0.001 with euler
expect u == 1 + 2*x - 3*y within 1e-12
expect sum(s.area for s in triangles) == 2 within 1e-12
expect diff(sum(s.a.u*s.b.index for s in ties), u) == if index < 3 then 34 - index else 0
