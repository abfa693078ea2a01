# A free bead on a wire that turns at unit rate flies out as cosh(t). Composed steps keep their order 4.
var q = [1, 0]
var N
let across = [-sin(t), cos(t)]
dtt(q) = N*across
solve N: dot(q, across) = 0
integrate to 1 step 0.02 with yoshida4
expect q == cosh(t)*[cos(t), sin(t)] within 1e-6
