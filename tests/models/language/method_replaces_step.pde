# A method that chooses its own steps can still be tried on a model that has one.
# test with: --method gsl_rk8pd
# says: so this one is not used
var q = 1
dt(q) = -q
integrate to 1 step 0.5 with euler
expect q == exp(-1) within 1e-6
