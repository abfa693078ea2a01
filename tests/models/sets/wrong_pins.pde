# exit: 2
# errors: 4
# says: cannot depend on 'u' itself
# says: alone on its left side
# says: has an equation for each slope, but this has 1 for 2
# says: would take over from a pin
# says: does not follow the time
# says: when 'held' is the same everywhere
mesh rectangle(1, 1, 2, 2)
field u
field v
field w
field held = 0
on boundary { u = 2*v + 1; v = 2*u }
on boundary: 2*w = 1
on boundary: dn(w) = dn(held)
on boundary where t < 1: w = 0
on boundary where t > 1: dn(w) = 1
on vertices where held > 0: w = 1
