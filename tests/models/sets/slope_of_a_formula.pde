# exit: 2
# errors: 1
# says: 'u' has a slope on the boundary, which a formula of it does not inherit
mesh rectangle(1, 1, 2, 2)
field u
on boundary: dn(u) = 1
print max(laplacian(u^2))
