# exit: 3
# says: is singular
grid x in 0..1 cells 48, y in 0..1 cells 48
field u
solve u: laplacian(u) + 2*(2*sin(pi*dx/2)/dx)^2*u = 1
on boundary: u = 0
print max(u)
