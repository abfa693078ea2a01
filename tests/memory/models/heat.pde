grid x in 0..1 cells 8
field u = sin(pi*x)
dt(u) = dxx(u)
on boundary: u = 0
integrate to 0.01 step 0.001 with euler
print max(u)
