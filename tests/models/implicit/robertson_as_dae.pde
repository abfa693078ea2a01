# The same, with the third species solved for from the total.
var y = [1, 0]
var z
dt(y) = [-0.04*y[0] + 1e4*y[1]*z, 0.04*y[0] - 1e4*y[1]*z - 3e7*y[1]^2]
solve z: y[0] + y[1] + z = 1
integrate to 1e11 with trbdf2(tolerance = 1e-7, absolute = 1e-20)
expect y[0]/0.2083340149701255e-7 == 1 within 2e-4
