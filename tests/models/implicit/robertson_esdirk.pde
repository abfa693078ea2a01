# ROBER of the IVP test set.
var y = [1, 0, 0]
dt(y) = [-0.04*y[0] + 1e4*y[1]*y[2], 0.04*y[0] - 1e4*y[1]*y[2] - 3e7*y[1]^2, 3e7*y[1]^2]
integrate to 1e11 with esdirk4(tolerance = 1e-7, absolute = 1e-20)
expect y[0]/0.2083340149701255e-7 == 1 within 1e-5
expect steps < 2000
