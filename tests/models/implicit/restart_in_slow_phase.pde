# ROBER from the IVP test set. Each trigger has the method start afresh, long after the rates were large.
var y = [1, 0, 0]
dt(y) = [-0.04*y[0] + 1e4*y[1]*y[2],
         0.04*y[0] - 1e4*y[1]*y[2] - 3e7*y[1]^2,
         3e7*y[1]^2]
integrate to 1e11 with gsl_msbdf(tolerance = 1e-9, absolute = 1e-20)
every 3e9: y = 1*y
at 2e5: y = 1*y
expect y[0]/0.2083340149701255e-7 == 1 within 3e-6
