# exit: 2
# says: and there are none
var q = 1
dt(q) = -q
integrate to 1 step 0.1 with imex2
