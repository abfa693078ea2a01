# Just within the longest step, noise does not grow, even in a floor of nearly incompressible jelly.
import material_points
grid x in 0..12 cells 12, y in 0..8 cells 8
particles jelly count 4 per cell where y < 2.3 or norm(position - [6, 5]) < 2
field pos on jelly = position
field vel on jelly = 1e-6*[gaussian(), gaussian()]
field L on jelly = 0*identity
field F on jelly = identity
let stress = corotated_stress(F, 0.005, 0.99)
step { material_point_step(pos, vel, L, F, stress) }
integrate to 300 step 0.999*longest_step(stress, F)
expect norm(vel) < 1e-5
expect longest_step(stress, F) == 0.95 within 1e-4

# Stretched by s along x, the corotated modulus is (2 mu + lambda) s^2. A stress may also be a plain pressure.
field stretched on jelly = diag([1.5, 1])
expect longest_step(corotated_stress(stretched, 1, 2), stretched) == 0.95/3 within 1e-12
expect longest_step(4*log(det(F)), F) == 0.95/2 within 1e-4
