# A loaded string rests on a floor. It touches from sqrt(2*depth/load) on.
grid x in 0..1 cells 400
field u
solve u: min(8 - dxx(u), u + 0.25) = 0
on boundary: u = 0
expect u == 4*max(0, abs(x - 0.5) - 0.25)^2 - 0.25 within 2e-5
