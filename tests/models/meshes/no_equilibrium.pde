# The bonds can bear at most 1, and the load is 2. Far enough downhill, rounding would hide that.
# exit: 3
# says: for 'u'
particles beads count 40
links bonds on beads joining index, index + 1 where index < 39
field u on beads = 0.1*index
let stretch = b.u - a.u
let E = sum(if s.index == 20 then sqrt(1 + s.stretch^2) else 50*s.stretch^2 for s in bonds)
solve u: diff(E, u) = if index == 39 then 2 else 0
on beads where index == 0: u = 0
print max(u)
