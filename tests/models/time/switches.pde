# Steps land on every kind of jump in t, at a wall too.
# never says: warning
grid x in 0..1 cells 10
field u
dt(u) = 0.001*dxx(u)
on x.min: dn(u) = if t % 10 > 9.99 then 1000 else 0
on x.max: dn(u) = 0
var square = 0
var stairs = 0
var poles = 0
dt(square) = sign(sin(t))
dt(stairs) = floor(t/7)
dt(poles) = tan(t) > 1000
integrate to 100 with dopri5
expect integral(u) == 0.1 within 1e-10
expect square == 32*pi - 100 within 1e-10
expect stairs == 7*(13*14/2) + 2*14 within 1e-9
expect poles == 32*atan(0.001) within 1e-10
