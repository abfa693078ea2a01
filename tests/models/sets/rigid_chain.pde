# A chain of rigid rods that swings from a pin keeps their lengths and its energy.
particles beads count 4
links rods on beads joining index, index + 1 where index < 3
field pos on beads = [index, 0]
field tension on rods
let stretch = (dot(a.pos - b.pos, a.pos - b.pos) - 1)/2
dtt(pos) = [0, -1] + sum(r.tension*(r.a.pos + r.b.pos - 2*pos) for r in incident(rods))
solve tension: stretch = 0
on beads where index == 0: pos = [0, 0]
integrate to 2 step 0.002
expect stretch == 0 within 1e-8
expect sum(dot(dt(pos), dt(pos))/2 + pos.y) == 0 within 1e-4
expect min(pos.y) < -1
