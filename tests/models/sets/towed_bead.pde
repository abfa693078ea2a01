# A cart tows a bead by a spring and a dashpot. It feels both through the pin, so the gap is a damped oscillator.
particles beads count 2
links rope on beads joining index, index + 1 where index == 0
var cart = 0
field pos on beads = index
let E = sum((r.b.pos - r.a.pos)^2/2 for r in rope)
let drag = sum(dt(r.a.pos) + dt(r.b.pos) - 2*dt(pos) for r in incident(rope))
dtt(pos) = -diff(E, pos) + drag
dtt(cart) = -diff(E, cart) + sum(b.drag for b in beads where b.index == 0)
on beads where index == 0: pos = cart

integrate to 2 step 0.002 with verlet
expect sum(r.b.pos - r.a.pos for r in rope) == exp(-t)*(cos(t) + sin(t)) within 1e-5
expect mean(pos) == 0.5 within 1e-5
