# A root is not to be found where the numbers grow too coarse to tell.
# exit: 3
# says: the residual is
var q = 1
solve q: sin(q) = 2
print q
