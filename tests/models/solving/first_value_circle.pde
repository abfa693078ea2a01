# exit: 2
# says: assign it in 'at start' instead
var a = b
var b
solve b: b = 1 + a/2
