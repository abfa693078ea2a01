# One message for each let, however many of its names are used.
# exit: 2
# errors: 6
param F = [[1, 2], [3, 4]]
# says: 'svd' gives 3 values; name them all, as in let U, s, V = svd(F)
let U, s = svd(F)
print U, s
# says: 'polar' gives 2 values; name them all, as in let R, S = polar(F)
print polar(F)
let A, B = 2*polar(F)
# says: 'polar' takes a 2 by 2 or a 3 by 3 matrix, not a vector of 2
let R, S = polar([1, 2])
print S, R
# says: only svd and polar give several values
def rotation(m) {
  let turn, stretch = polar(m)
  return turn
}
let P, Q = rotation(F)
# says: is defined in terms of itself
let X, Y = polar(Y)
