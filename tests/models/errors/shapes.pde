# exit: 2
# errors: 12
grid cylindrical r in 0..1 cells 4, z in 0..1 cells 4
param v = [1, 2, 3]
param m = [[1, 2], [3, 4]]
field u = r

# says: cannot add a vector of 3 and a number
print v + 1
# says: use dot, cross, outer or hadamard
print v*v
# says: cannot multiply a 2 by 2 matrix by a vector of 3
print m*v
# says: not to a matrix
print sin(m)
# says: from 0 to 2, but is 3
print v[3]
# says: 'z' could be component 1 or 2
print v.z
# says: the parts of a list must have one shape
print [1, v]
# says: this has a value at every point, and text holds one
print u
# says: a var is one value
var q = u
# says: must be a constant
param p = r
# says: is outside the grid
print u(2, 0)
# says: time is not an axis
print max(diff(u, t))
