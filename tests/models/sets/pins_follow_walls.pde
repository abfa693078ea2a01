# A pin's speed comes through a grid's equation and its walls, and from a rate that is solved for.
grid x in 0..1 cells 32
field u on nodes = x^2
dt(u) = dxx(u)
on boundary: u = x^2 + 2*t
var s
var p = 1
solve p: p^3 = exp(3*s)
dt(s) = p

particles floats count 2
field h on floats
dtt(h) = 0
on floats where index == 0: h = u(0.5) + u(1)
on floats where index == 1: h = s
integrate to 0.1 step 4e-4 with rk4
expect dt(h) == if index == 0 then 4 else 1/(1 - t) within 1e-8
