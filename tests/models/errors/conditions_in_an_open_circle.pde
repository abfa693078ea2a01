# exit: 2
# errors: 1
# says: the conditions for 'u' and 'v' each need what the other gives, but not at one point
grid x in 0..1 cells 8, y in 0..1 cells 8 periodic
field u
field v on nodes
dt(u) = laplacian(u)
dt(v) = laplacian(v)
on boundary { u = 2*v + 1; v = 2*u }
integrate to 0.001
