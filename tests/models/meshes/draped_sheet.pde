# A sheet with bending, uneven masses and dashpots falls on a floor, which then bears its weight.
# never says: in pieces
import solids
mesh rectangle(1, 1, 8, 8)
field pos = [x, 0.8*y, 0.05 + 0.6*y]
let mass = 0.01*(1 + x)
let stretch = sum(spring_energy(e.a.pos, e.b.pos, e.length, 1e3) for e in edges)
let bend = sum(hinge_energy(h.a.pos, h.b.pos, h.c.pos, h.d.pos, h.a.position, h.b.position, h.c.position, h.d.position, 1e-3) for h in hinges)
let ground = sum(contact_energy(pos.z, 1e3))
let speed = dt(pos)
let friction = sum(0.1*dot(e.a.speed - e.b.speed, e.a.pos - e.b.pos)^2/e.length^2 for e in edges)
dtt(pos) = -(diff(stretch + bend + ground, pos) + diff(friction, dt(pos)))/mass + [0, 0, -9.81] - 4*dt(pos)
integrate to 4 step 1/30 with backward_euler
expect pos.z == -mass*9.81/1e3 within 1e-5
