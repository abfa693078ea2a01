# exit: 3
# says: there is no solution for 'u'
mesh sphere(2)
field u
solve u: laplacian(u) = 1 + z
print max(u)
