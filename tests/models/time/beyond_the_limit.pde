# Forward Euler on the heat equation is stable up to dx^2/4 in two dimensions.
# says: beyond the stability limit of 'euler'
# says: about 2.5
grid x in 0..1 cells 100, y in 0..1 cells 100
field u = x*y
dt(u) = laplacian(u)
on boundary: u = 0
integrate to 3e-4 step 3e-5 with euler
