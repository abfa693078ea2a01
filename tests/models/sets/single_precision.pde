option precision = single
mesh sphere(3)
field u = z
dt(u) = laplacian(u)
integrate to 0.2 with rk4
expect u == exp(-2*t)*z within 0.01
