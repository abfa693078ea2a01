# exit: 2
# says: 'multigrid' cannot solve for 'u': it works only on a grid; use 'with direct'
mesh sphere(2)
field u
solve u with multigrid: laplacian(u) - u = x
print max(u)
