# exit: 2
# says: not symmetric; use 'with gmres'
grid x in 0..1 cells 32
field u
solve u with cg: dxx(u) + dx(u) = 1
on boundary: u = 0
print max(u)
