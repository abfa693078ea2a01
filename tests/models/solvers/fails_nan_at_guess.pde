# exit: 3
# says: give a first value at which it is finite
grid x in 0..1 cells 10
field u
solve u: dxx(u) = log(u)
on boundary: u = 1
print max(u)
