# The energy of each grows by t/2. Euler's method would add more than as much again.
grid x in 0..10000 cells 10000
field q
dtt(q) = -q + noise()
integrate to 20 step 0.1
expect mean(q^2 + dt(q)^2)/2 == 10 within 0.5
