# A ball of liquid that starts to shrink is stopped by the pressure (R² - r²)/2, which is 0 on the true surface.
import fluids
grid x in -1..1 cells 24, y in -1..1 cells 24, z in -1..1 cells 24
param R = 0.7
field φ = ball([0, 0, 0], R)
field vel on faces = -position
field p
on boundary { dn(p) = 0; dn(vel) = [0, 0, 0] }

at start {
  project_liquid(vel, p, φ, span = 1)
  extend_velocity(vel, φ)
}
expect p == max(0, R^2 - dot(position, position))/2 within dx^2/4
expect (φ < 0)*div(vel) == 0 within 1e-6
# The air beside it is now at rest too.
expect (φ < dx)*norm(vel) == 0 within 0.05
expect (abs(φ) < dx)*(curvature(φ) - 2/norm(position)) == 0 within 0.05
