# A linear function meets a value, a slope and Newton's cooling exactly, with a conductivity too. A slope
# that takes over from a pin leaves it the corners that they share.
mesh rectangle(1, 0.5, 8, 5)
field u
field w
solve u: laplacian(u) = 0
solve w: div(3*grad(w)) = 0
on boundary { u = 1; w = 1 }
on boundary where y < 0.01 or y > 0.49 { dn(u) = 0; dn(w) = 0 }
on boundary where x > 0.99 { dn(u) = 2; -3*dn(w) = 6*(w - 4) }
expect u == 1 + 2*x within 1e-8
expect w == 1 + 2*x within 1e-8
