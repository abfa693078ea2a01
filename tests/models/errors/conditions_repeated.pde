# exit: 2
# says: this condition repeats or contradicts those that it is solved with
grid x in 0..1 cells 8
field u
field v
dt(u) = dxx(u)
dt(v) = dxx(v)
on boundary { u = 2*v; v = u/2 + 1 }
integrate to 0.001
