# The terms vanish along with the residual.
grid x in 0..1 cells 50, y in 0..1 cells 50
field u = 1 + x
var q = 1
var charge = 1
solve u: div((1 + x*y)*grad(u)) = 0
solve q: q^3 = 0
solve charge: charge = 1.6e-19
on boundary: u = 0
expect u == 0 within 0
expect q == 0 within 0
expect charge/1.6e-19 == 1 within 1e-12
