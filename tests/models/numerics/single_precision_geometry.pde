# The rules at a pole and beside a region, and the search for pulses, all in single precision.
option precision = single
option order = 4
grid polar r in 0..1 cells 24 mapped (2*r + r^2)/3, theta in 0..2*pi cells 16 periodic
exclude hole where 0.45 < r < 0.55 and 1 < theta < 2
field v on faces = [cos(theta), -sin(theta)]
field delay = r
field u
dt(u) = abs(t - delay) < 0.001
integrate to 1.5 with rk4
expect u == 0.002 within 1e-6
expect v.r*(r < 0.2) == cos(theta)*(r < 0.2) within 1e-5
