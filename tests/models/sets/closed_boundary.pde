# Without a condition no flux crosses the boundary, whatever the slope. A slope may start during the run.
mesh rectangle(1, 1, 8, 8)
field u = exp(-20*(x^2 + y^2))
field w = 0
var heat = integral(u)
dt(u) = div([[2, 1, 0], [1, 3, 0], [0, 0, 1]]*grad(u))
dt(w) = laplacian(w)
on boundary where t > 0.0999: dn(w) = 1
integrate to 0.2 step 2e-4 with euler
expect integral(u) == heat within 1e-13
expect integral(w) == 4*0.1 within 1e-12
