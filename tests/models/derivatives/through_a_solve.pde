# exit: 2
# says: a solve cannot be differentiated
var q = 1
var s = 1
solve s: s^3 + s = q
print diff(s^2, q)
