# A linear function meets a value, a slope and Newton's cooling exactly, with a conductivity too.
mesh rectangle(1, 0.5, 8, 5)
field u
field w
solve u: laplacian(u) = 0
solve w: div(3*grad(w)) = 0
on boundary { dn(u) = 0; dn(w) = 0 }
on boundary where x < 0.01 { u = 1; w = 1 }

# A corner has a share of two sides.
let side = if 0.01 < y < 0.49 then 1 else 0.1/(0.1 + 0.125)
on boundary where x > 0.99 { dn(u) = 2*side; -3*dn(w) = 6*(w - 4)*side }
expect u == 1 + 2*x within 1e-8
expect w == 1 + 2*x within 1e-8
