# Redistancing keeps a circle's curvature, and the sign of any function however rough.
import fluids
grid x in -1..1 cells 64, y in -1..1 cells 64
field φ = ball([0, 0], 0.5)
field rough = (sin(5*x)*cos(4*y) + 0.5)*exp(6*sin(1e4*x*y + 1e3*x))
field signs = sign(rough)
on boundary { dn(φ) = 0; dn(rough) = 0 }

at start {
  redistance(φ, cells = 20)
  expect (abs(φ) < dx)*(curvature(φ) - 1/norm(position)) == 0 within 0.08
  expect (abs(φ) < 6*dx)*(φ - ball([0, 0], 0.5)) == 0 within dx^2/2
  redistance(rough)
  expect sign(rough) == signs
}
