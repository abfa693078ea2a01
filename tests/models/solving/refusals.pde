# exit: 2
# errors: 9
grid x in 0..1 cells 8 periodic
field u
field w
field v = [1, 2]
var q
param k = 1
# says: 'k' is not a state
solve k: k = 1
# says: 2 unknowns and 1 equation
solve v: v[0] = 1
# says: needs an equation at every point
solve u: mean(u) = 1
# says: did you mean 'multigrid'
at start: solve u with multigird: dxx(u) = 1
# says: a tolerance has no effect
at start: solve u with jacobi(iterations = 3, tolerance = 1e-3): dxx(u) = 1
# says: for a bound use 'project'
at start: solve u: u >= 1
# says: 'w' already has an equation
dt(w) = 1
solve w: dxx(w) = 1
# says: needs a time to run at
project u: u >= 0
# says: the var 'q' is one value
solve q: q = x
