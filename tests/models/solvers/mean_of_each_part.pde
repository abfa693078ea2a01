# A wall cuts the domain in three. Two parts float, each with its own mean, and one is held.
grid x in 0..3 cells 120, y in 0..1 cells 40
exclude wall where abs(x - 1) < 0.1 or abs(x - 2) < 0.1
field u = x
solve u: laplacian(u) = cos(pi*y)*(if x < 2 then 1 else 0)
on boundary: dn(u) = 0
on x.max: u = -1
let wave = -cos(pi*y)/(2*sin(pi*dy/2)/dy)^2
expect u == (if x < 1 then 0.45 + wave else if x < 2 then 1.5 + wave else -1) within 1e-8
