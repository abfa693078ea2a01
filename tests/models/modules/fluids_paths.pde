# In a rigid rotation by an angle h, a straight path misses by h²r/2 and the midpoint rule by h³r/6.
import fluids
grid x in -1..1 cells 12, y in -1..1 cells 12, z in 0..1 cells 4
param h = 0.05
field vel on faces = [-y, x, 0]
field f = x + 2*y + 3*z
field v on faces = [y + z, z + x, x + y]

let r = norm([x, y])
let origin = [cos(h)*x + sin(h)*y, cos(h)*y - sin(h)*x, z]
def miss(order) = max((r < 0.8)*norm(departure(vel, h, order) - origin)/r)
expect miss(1) == h^2/2 within h^4
expect miss(2) == h^3/6 within h^5

# Interpolation is exact for a linear field, so only the path's error is left.
expect (r < 0.7)*(semi_lagrangian(f, vel, h, order = 2) - dot([1, 2, 3], origin)) == 0 within h^3/2
at start {
  v = semi_lagrangian(v, vel, h, order = 2)
  expect (r < 0.7)*(v - [origin.y + z, z + origin.x, origin.x + origin.y]) == [0, 0, 0] within h^3/2
}
