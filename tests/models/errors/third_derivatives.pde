# exit: 2
# errors: 3
# says: third derivative through svd or polar
grid x in 0..1 cells 4
var shear = 0.3
var stiffness = 2
field twist = x
let U, s, V = svd([[1, shear], [0, 1]])
let R, S = polar([[1, twist], [0, 1]])
let modulus = diff(dot(log(s), log(s)), shear, 2)
print diff(s[0], shear, 4)
print diff(modulus, shear)
print max(variation(integral(diff(R[0, 1], twist, 2)), twist))

# These differentiate the decomposition only twice.
print diff(stiffness*modulus, stiffness)
print diff(stiffness^4*s[0], stiffness, 3)
