# exit: 2
# says: give a step, or use trbdf2 or esdirk4
var q = 1
dt(q) = -q
integrate to 1 with backward_euler
