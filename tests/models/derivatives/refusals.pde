# exit: 2
# errors: 5
grid x in 0..1 cells 8
field u = x
var q = 1
# says: differentiate its sum or integral
print sum(diff(dx(u), u))
# says: write integral(...) around it
print sum(variation(u^2, u))
# says: for a var, use diff
print variation(q^2, q)
# says: 'E' keeps the value that it had
at end { let E = q^2; print diff(E, q) }
# says: has too many indices
var v = [1, 2]
print diff(outer(v, v), v)
