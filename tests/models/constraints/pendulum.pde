# A rod's length as a constraint on positions. From the horizontal, a swing takes 4 K(1/2), and the
# multiplier is the tension, which is 3 at the bottom.
var q = [1, 0]
var T
dtt(q) = [0, -1] - T*q
solve T: dot(q, q) = 1
param K = gamma(1/4)^2/(4*sqrt(pi))
integrate to 4*K with dopri5(tolerance = 1e-10)
at K: expect T == 3 within 1e-7
every 1: expect norm(q) == 1 and dot(q, dt(q)) == 0 within 1e-9
expect q == [1, 0] within 1e-7
