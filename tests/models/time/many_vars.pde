# So many vars are stored one by one, but those that a statement also reads must wait for the others.
var v = [k for k in 1..100]
var w = [k for k in 1..100]
dt(v) = -v

at start: w = [w[(k + 1) % 100] for k in 0..99]
integrate to 1 step 0.05 with rk4
expect v == exp(-1)*[k for k in 1..100] within 1e-5
expect w == [k % 100 + 1 for k in 1..100]
