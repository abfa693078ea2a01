# exit: 2
# says: 'u' has no boundary condition on x.max
grid x in 0..1 cells 8
field u
solve u: dxx(u) = 1
on x.min: u = 0
