# Newton's method cannot start from a slack, level chain, where nothing resists a sideways move. Descent can.
particles beads count 41
links springs on beads joining index, index + 1 where index < 40
field pos on beads = [0.02*index, 0]
let E = sum(1e3/2*(norm(s.a.pos - s.b.pos) - 0.025)^2 for s in springs) + sum(0.01*pos.y)
solve pos: diff(E, pos) = 0
on beads where index == 0 or index == 40: pos = [0.02*index, 0]
# The horizontal pull is the same in each link, and the vertical one is the weight between it and the middle.
let pull = 1e3*(1 - 0.025/norm(b.pos - a.pos))*(b.pos - a.pos)
expect pull.y == 0.01*(index - 19.5) within 1e-8
expect max(pull.x) - min(pull.x) < 1e-8
