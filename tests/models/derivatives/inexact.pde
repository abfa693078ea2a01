# exit: 2
# says: has no exact derivative
# says: through a sample of it
grid x in 0..1 cells 8
field u = x
var q = 1
print diff(gamma(q), q)
print sum(diff(u(0.5), u))
