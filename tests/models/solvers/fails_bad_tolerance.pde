# exit: 2
# says: tolerance
var q = 0
solve q with direct(tolerance = 2): q = 1
print q
