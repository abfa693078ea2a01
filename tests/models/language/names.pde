# A model's names hide the built-in ones, and a call looks past a name that cannot be called.
expect late == 6
param late = 2*early
param early = 3

grid x in 0..1 cells 8 periodic
param gamma = 1.4
param dx = 100
param weno5 = 0
param Δp = 2
field sin = sin(2*pi*x)
var steps = 7

expect gamma(5) + gamma == 25.4 within 1e-12
expect dx == 100 and steps == 7 and Δp == 2
expect dx(sin) == 8*cos(2*pi*x)*sqrt(0.5) within 1e-12
expect sin(3/16) == cos(pi/8) within 1e-12
expect advect(sin, [1], scheme = weno5) == 2*pi*cos(2*pi*x) within 0.1
