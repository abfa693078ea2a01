# exit: 2
# says: move it outward
var q = 1
dt(q) = -sin(implicit(q))
integrate to 1 step 0.1 with imex2
