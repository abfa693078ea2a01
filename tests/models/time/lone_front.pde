# A front that only switches on, and a wind that turns, take no steps of their own.
# never says: warning
grid x in 0..1 cells 32 periodic, y in 0..1 cells 32 periodic
field u
dt(u) = (t > x + y/pi) - advect(u, [sin(2*pi*y + 9*t), cos(2*pi*x + 7*t)]/100)
integrate to 2 with rk4
expect steps < 250
expect integral(u) == 2 - 1/2 - 1/(2*pi) within 1e-3
