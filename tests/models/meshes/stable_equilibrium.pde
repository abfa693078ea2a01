# A level chain comes to hang from its pin, whichever sign its equation has, and does not stand on it.
particles beads count 21
links springs on beads joining index, index + 1 where index < 20
field p on beads = [index/20, 0]
field q on beads = p
on beads where index == 0 { p = [0, 0]; q = [0, 0] }
solve p: diff(sum(1e4/2*(norm(e.a.p - e.b.p) - 0.05)^2 for e in springs) + sum(p.y), p) = 0
solve q: -diff(sum(1e4/2*(norm(e.a.q - e.b.q) - 0.05)^2 for e in springs), q) = [0, 1]
expect min(p.y) == -1 - 210/1e4 within 1e-8
expect q == p within 1e-7
