# A var as the multiplier of an integral.
grid x in 0..1 cells 16 periodic
field u = 1 + sin(2*pi*x)
var source
dt(u) = -u + source
solve source: integral(u) = 1 + t^2
integrate to 2
expect u == 1 + t^2 + exp(-t)*sin(2*pi*x) within 1e-5
expect source == 1 + t^2 + 2*t within 1e-8
