# Two beads of masses 1 and 3, 2 apart, go to a distance of 1 about their centre of mass: by a solve, and
# by one sweep. A bound that holds, or a link that is left out, moves nothing.
particles beads count 6
links rods on beads joining index, index + 1 where index % 2 == 0
field m on beads = 1 + 2*(index % 2)
field rest on beads = [2*(index % 2), floor(index/2)]
field solved on beads = rest
field swept on beads = rest
field bounded on beads = rest
field pinned on beads = rest
field floored on beads = rest
field reach on rods = 1 + index
def gap(p, q) = norm(p - q)

at start {
  project solved with direct(weight = m): gap(r.a.solved, r.b.solved) = 1 for r in rods where r.index < 2
  project swept with jacobi(iterations = 1, weight = m): gap(r.a.swept, r.b.swept) = 1 for r in rods where r.index < 2
  project bounded with jacobi(iterations = 3): gap(r.a.bounded, r.b.bounded) <= r.reach for r in rods
  project pinned: gap(r.a.pinned, r.b.pinned) = 1 for r in rods
  project floored with jacobi(iterations = 100) {
    gap(r.a.floored, r.b.floored) = 2 for r in rods
    floored.x >= 1
  }
}
on beads where index % 2 == 0: pinned = rest

let closer = [if index % 2 == 0 then 0.75 else 1.75, rest.y]
expect solved == if index < 4 then closer else rest within 1e-8
expect swept == solved within 1e-8
expect bounded == if index < 2 then [0.5 + index, 0] else rest within 1e-14
expect pinned == [index % 2, rest.y] within 1e-8
expect floored == rest + [1, 0] within 1e-9
