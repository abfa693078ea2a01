# Three chains lie shuffled among the beads. The first is pinned, and each of the others keeps its own mean.
particles beads count 60
links bonds on beads joining index, index + 3 where index < 57
let chain = index % 3
let place = floor(index/3)
field u on beads = 10*chain
let E = sum((s.b.u - s.a.u - 1)^2/2 for s in bonds)
solve u: diff(E, u) = 0
on beads where index == 0: u = 0
expect u == (if chain == 0 then place else 10*chain + place - 9.5) within 1e-8
