# The solution is 1/(1 - t).
# exit: 3
# says: the step shrank to nothing
# says: 'y'
var y = 1
dt(y) = y^2
integrate to 2 with dopri5
