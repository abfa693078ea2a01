# exit: 2
# says: solve for them together
var a
var b
solve a: a = 1 + b/2
solve b: b = 1 + a/2
