# exit: 3
# says: is singular
grid x in 0..1 cells 50
field u
solve u with direct: dxx(u) + (2*sin(pi*dx/2)/dx)^2*u = 1
on boundary: u = 0
print max(u)
