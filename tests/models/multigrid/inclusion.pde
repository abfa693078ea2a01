# A disc that conducts a thousand times better, in a uniform gradient. Eight cycles leave the error of the grid.
param k_in = 1000
param a = 0.3
grid x in -1..1 cells 150, y in -1..1 cells 151
let r2 = x^2 + y^2
let exact = if r2 < a^2 then 2*x/(1 + k_in) else x*(1 + a^2/r2*(1 - k_in)/(1 + k_in))
field k = if r2 < a^2 then k_in else 1
field u
solve u with multigrid(iterations = 8): div(harmonic(k)*grad(u)) = 0
on boundary: u = exact
expect mean(abs(u - exact)) == 0 within 3e-4
