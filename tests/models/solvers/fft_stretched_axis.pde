# Along one axis the cells, the coefficients and the walls may be anything.
grid x in 0..1 cells 40 mapped x*(1 + x)/2, y in 0..2*pi cells 32 periodic
let f = x*cos(y) + 1
field u
solve u with fft(iterations = 1): div((1 + x^2)*grad(u)) + dx(u) = f
on x.min: dn(u) + 3*u = 1
on x.max: u = sin(y)
expect div((1 + x^2)*grad(u)) + dx(u) == f within 1e-9
