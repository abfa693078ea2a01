# errors: 0
grid x in 0..1 cells 8
field conductivity = 1 + x
field u = x
dt(u) = dxx(u)
on boundary: u = 0

# says: this is a condition for 'conductivity', which is named first
on x.min: conductivity*u = 1

integrate to 0.001
