# Conditions that need each other's quantity on the wall are solved together.
# never says: warning
grid x in 0..1 cells 8, y in 0..1 cells 6

field a
field b
dt(a) = dxx(a)
dt(b) = dxx(b)
on x.min { dn(a) = 0; dn(b) = 0 }
on x.max { a = 2*b + 1; b = 2*a }
on x.max where y > 0.5: b = 3

# The first two alone do not fix p and q, so the rows must be exchanged.
field p on nodes
field q on nodes
field s on nodes
dt(p) = dxx(p)
dt(q) = dxx(q)
dt(s) = dxx(s)
on x.min, x.max { p = q + 1; q = p + s; s = 2*p - 7 }

# No circle, but the first needs the second's new value.
field first on nodes
field second on nodes
dt(first) = dxx(first)
dt(second) = dxx(second)
on x.min, x.max { first = second^2; second = t }

field u = 2
field v = 1
dt(u) = dxx(u)
dt(v) = dxx(v)
on x.min, x.max { u = 3*v^2; v = u - 2 }

# Two layers in contact lose no heat between them.
field hot = 1 + x^3
field cold
dt(hot) = dxx(hot)
dt(cold) = dxx(cold)/5
on x.min { dn(hot) = 0; dn(cold) = 0 }
on x.max { hot = cold; dn(cold)/5 = -dn(hot) }
var heat = integral(hot)

integrate to 8 step 0.002 with rk4
expect a == (if y > 0.5 then 7 else -1/3) within 1e-7
expect b == (if y > 0.5 then 3 else -2/3) within 1e-7
expect [p, q, s] == [3, 2, -1] within 1e-12
expect first(0, 0.5) == 64 within 1e-12
expect [u, v] == [3, 1] within 1e-12
expect integral(hot + cold) == heat within 1e-12
