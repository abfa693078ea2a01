# Damping lowers this method's limit: (ω dt)^2 + 2*150 dt <= 4 gives 0.0069 rather than 0.01.
grid x in 0..1 cells 100
field w = random()
dtt(w) = dxx(w) - 150*dt(w)
on boundary: w = 0
integrate to 4 with symplectic_euler
expect abs(w) < 1
expect steps < 1.5*4/0.0069
