# exit: 3
# says: 'backward_euler' cannot go on from t = 0.
var q = 1
dt(q) = q^2
integrate to 2 step 0.5 with backward_euler
