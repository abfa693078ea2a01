# A reduction couples every point, and here it is what holds the mean.
grid x in 0..1 cells 200
field u
solve u: dxx(u) - mean(u) = cos(pi*x) - 5
on boundary: dn(u) = 0
expect u == 5 - cos(pi*x)/(2*sin(pi*dx/2)/dx)^2 within 1e-9
