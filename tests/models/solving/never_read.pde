# An equation is solved even if nothing reads the answer.
# exit: 3
var q = 1
solve q: q^2 + 1 = 0
