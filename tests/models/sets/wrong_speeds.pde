# exit: 2
# errors: 2
# says: what noise drives has none
# says: comes from an equation that itself needs 'dt(v)'
# says: leaves out how 'root' changes
particles dust count 2
var walk
var lag
var root
field u on dust
field v on dust = [0, 0]
field w on dust
dt(walk) = noise()
dt(lag) = sum(dt(v).x)
solve root: root^3 + root = t
dtt(u) = 0
dtt(v) = [0, 0]
dtt(w) = 0
on dust where index == 0 { u = walk; v = [lag, lag]; w = root }
integrate to 1 step 0.1
