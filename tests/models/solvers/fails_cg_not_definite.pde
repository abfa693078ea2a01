# exit: 3
# says: it needs a definite system
grid x in 0..1 cells 64
field u
solve u with cg: dxx(u) + 300*u = x
on boundary: u = 0
print max(u)
