# A unit source at 0.3 drains through two layers in series, whose steady state the harmonic mean gets exactly.
grid x in 0..1 cells 16
let k = if x < 0.5 then 1 else 4
field u
dt(u) = div(harmonic(k)*grad(u)) + delta(0.3)
on x.min: dn(u) = 0
on x.max: u = 0
integrate to 12 with rk4
expect u == (if x < 0.5 then 0.625 - max(x, 0.3) else (1 - x)/4) within 1e-8
