# VDPOL of the IVP test set, left to choose its own method.
# says: these equations are stiff
var y = [2, 0]
dt(y) = [y[1], ((1 - y[0]^2)*y[1] - y[0])/1e-6]
integrate to 2
expect y == [1.706167732170483, -0.8928097010247975] within 2e-5
expect steps < 5000
