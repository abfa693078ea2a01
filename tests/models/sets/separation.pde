# A spring between two beads pulls across the seam of a periodic axis, and not across a wall.
grid x in -1..1 cells 4 periodic, y in 0..1 cells 4
particles beads count 2
links springs on beads joining 0, 1 where index == 0
field pos on beads = if index == 0 then [-0.9, 0.1] else [0.8, 0.9]
let E = sum(norm(separation(s.a.pos, s.b.pos))^2/2 for s in springs)
expect separation([-0.9, 0.1], [4.8, 0.9]) == [0.3, -0.8] within 1e-14
expect diff(E, pos) == (1 - 2*index)*[0.3, -0.8] within 1e-14
