# A plate with a heater at its centre and cold edges. thermostat.c and calibrate.py drive it as a library.
param n = 64        # cells along each side
param D = 0.01      # diffusivity
param power = 1     # of the heater
grid x in 0..1 cells n, y in 0..1 cells n

field T = 0
dt(T) = D*laplacian(T) + power*exp(-((x - 0.5)^2 + (y - 0.5)^2)/0.1^2)
on boundary: T = 0

integrate to 20 step 0.002*(64/n)^2 with euler
print "the centre is at {T(0.5, 0.5):.6g}"
