# Torricelli's law has an infinite slope at the start. The level is 1/4 at t = 2*log(2) - 1.
var h = 0
dt(h) = 1 - sqrt(h)
integrate to 2*log(2) - 1 with gsl_bsimp
expect h == 1/4 within 1e-5
