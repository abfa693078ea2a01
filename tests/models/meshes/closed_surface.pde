# Poisson's equation on a sphere fixes its answer up to a constant, so the mean stays. z is a harmonic of degree 1.
mesh sphere(3)
field u = 5
field v
field w
var c = 0
solve u: laplacian(u) = -2*z
solve v with cg: laplacian(v) = -2*z
solve w, c { laplacian(w) + c = 3 - 2*z; mean(w) = 1 }
expect u == 5 + z within 5e-3
expect v == u - 5 within 1e-8
expect w == u - 4 within 1e-8
expect c == 3 within 1e-9
