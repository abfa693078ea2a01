# Heat on a mesh, held on two sides and insulated on the others, by the method that is chosen.
mesh rectangle(1, 0.5, 32, 16)
field u = sin(pi*x)*cos(2*pi*y)
dt(u) = 0.1*laplacian(u)
on boundary: u = 0
on boundary where 0.001 < x < 0.999: dn(u) = 0
integrate to 0.1
expect u == exp(-0.5*pi^2*t)*sin(pi*x)*cos(2*pi*y) within 3e-3
