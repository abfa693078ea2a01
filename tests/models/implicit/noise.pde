# Backward Euler's stationary variance for each cell's Ornstein-Uhlenbeck process is 1/(2 + dt).
grid x in 0..20000 cells 20000 periodic
field u
dt(u) = -u + noise()
integrate to 30 step 2 with backward_euler
expect mean(u^2) == 1/4 within 0.01
