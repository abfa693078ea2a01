# exit: 3
# says: no move of 'v' was found that meets these constraints
var v = 1
at start: project v { v >= 2; v <= 1 }
