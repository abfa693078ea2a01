# A quotient by r has no value on the axis, so its derivative is taken between cells.
grid cylindrical r in 0..1 cells 16
field w = r + r^3
expect r*dr(w/r) == 2*r^2 within 3*dr^2 + 1e-9
