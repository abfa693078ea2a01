# A few cells that the test for constant coefficients may miss still get their due.
grid x in 0..1 cells 200, y in 0..1 cells 200
field k = if abs(x - 0.31) < 0.006 and abs(y - 0.23) < 0.006 then 1000 else 1
field u
solve u: -div(harmonic(k)*grad(u)) = 1
on boundary: u = 0
expect -div(harmonic(k)*grad(u)) == 1 within 1e-6
