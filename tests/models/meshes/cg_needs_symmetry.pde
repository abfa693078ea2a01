# exit: 2
# says: its matrix is not symmetric
mesh sphere(2)
field u
solve u with cg: laplacian(u) - u + dot([-y, x, 0], grad(u)) = x
print max(u)
