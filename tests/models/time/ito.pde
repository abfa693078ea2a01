# Geometric Brownian motion in each cell, of volume 1/4. The bounds are four standard errors.
grid x in 0..5000 cells 20000
field s = 1
dt(s) = 0.1*s + 0.25*s*noise()
integrate to 1 step 0.02 with rk4
expect mean(s) == exp(0.1) within 0.017
expect mean(s^2) == exp(0.2 + 0.25) within 0.06
