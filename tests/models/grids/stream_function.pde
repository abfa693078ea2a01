# The curl of a number is that of a vector across the plane.
grid x in 0..1 cells 16, y in 0..1 cells 16
field psi = x*y + x^2
expect curl(psi) == [x, -y - 2*x] within 1e-12
