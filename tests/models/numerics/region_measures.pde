# The area around a circle, its circumference, and the divergence theorem on it.
grid x in -1..1 cells 128, y in -1..1 cells 128
exclude hole where x^2 + y^2 < 0.25
field u = x^2 + y^2
expect integral(1 + 0*u) == 4 - pi/4 within 0.01
expect integral(u, over = hole) == pi/4 within 0.005
# With no condition the slope is first order: it is taken up to a cell and a half from the circle.
expect integral(dn(u), over = hole) == -pi within 3*pi*dx
expect u(0.51, 0.02) == 0.2605 within 1e-3
