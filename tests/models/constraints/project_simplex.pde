# The nearest density of unit mass: 4x less a constant, cut off at 0.
grid x in 0..1 cells 200
field u = 4*x
at start: project u { u >= 0; integral(u) = 1 }
expect u == max(0, 4*x - 4 + sqrt(8)) within 1e-4
