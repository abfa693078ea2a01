# The force from an energy is the one that is summed by hand, also at a pin.
particles beads count 37
links springs on beads joining index, (5*index + 3) % 37 where index != 27
field pos on beads = [random(), random(), random()]
field k on springs = 1 + index
on beads where index == 2: pos = [0, 0, 0]

def energy(s) = s.k/2*(norm(s.a.pos - s.b.pos) - 0.1)^2
def pull(d, stiffness) = stiffness*(norm(d) - 0.1)*d/norm(d)
let by_hand = sum(pull(s.a.pos + s.b.pos - 2*pos, s.k) for s in incident(springs))
expect -diff(sum(energy(s) for s in springs), pos) == by_hand within 1e-12
expect sum(by_hand) == [0, 0, 0] within 1e-11
expect count(springs) == 36

# An energy at the points, of what they collect.
let load = sum(s.k*(s.a.pos.x + s.b.pos.x) for s in incident(springs))
field both on springs = a.load + b.load
expect diff(sum(load^2)/2, pos).x == sum(s.k*s.both for s in incident(springs)) within 1e-8
