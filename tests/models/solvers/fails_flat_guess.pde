# exit: 3
# says: start from another first value
var q = 0
solve q: q^2 = 2
print q
