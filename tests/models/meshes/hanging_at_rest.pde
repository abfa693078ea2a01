# Newton's method cannot start from a level sheet, which nothing keeps from moving up or down. The descent can, whichever
# way round the equation is written. The sheet then hangs below its pins, which bear its weight.
# test with: --stats
# says: 1 solves by descent
mesh rectangle(1, 1, 6, 6)
field pos = position
let E = sum(500/2*(norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges) + sum(0.01*pos.z)
let is_pinned = y == 0 and (x == 0 or x == 1)
solve pos: -diff(E, pos) = [0, 0, 0]
on vertices where is_pinned: pos = position
expect pos.z == -y within 0.02
expect sum(if is_pinned then diff(E, pos).z else 0) == 0.01*49 within 1e-8
