# Stages are still solved as the values pass the least normal number.
# never says: Newton
option precision = single
grid x in 0..1 cells 40, y in 0..1 cells 40
field u = 1
field v = 1
dt(u) = div((1+x*y)*grad(u)) + v^2
dt(v) = laplacian(v) - 50*v
on boundary { u = 0; v = 0 }
integrate to 40 step 1 with backward_euler
expect max(abs(u)) < 1e-30
