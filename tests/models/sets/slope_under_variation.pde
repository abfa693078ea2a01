# says: takes no slope of 'u' from a condition
mesh rectangle(1, 1, 2, 2)
field u
dt(u) = -variation(integral(dot(grad(u), grad(u))/2), u)
on boundary: dn(u) = 1
integrate to 0.1
