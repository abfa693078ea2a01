# A pendulum hangs from a free cart of equal mass: their centre of mass stays, and the energy is kept.
particles beads count 2
links rod on beads joining index, index + 1 where index == 0
var cart = 0
field pos on beads = [index, 0]
field tension on rod
let force = sum(r.tension*(r.a.pos + r.b.pos - 2*pos) for r in incident(rod))
dtt(pos) = [0, -1] + force
dtt(cart) = sum(b.force.x for b in beads where b.index == 0)
solve tension: norm(a.pos - b.pos) = 1
on beads where index == 0: pos = [cart, 0]
integrate to 2 step 0.01 with verlet
expect mean(pos.x) == 0.5 within 1e-9
expect sum(dot(dt(pos), dt(pos))/2 + pos.y) == 0 within 1e-4
expect cart > 0.7
