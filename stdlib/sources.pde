# Coefficients and sources that are not smooth. Every model has these without an import.

# A positive coefficient, taken from cells to faces by the harmonic mean: exact for layered materials.
# At orders above 2 the interpolation would overshoot at a jump, so there it is held back.
def harmonic(k) = 1/max(from_cells(1/k), from_cells(1/k, order = 2)/2)

# A source of unit integral at the point p, shared linearly among the nearest cells.
def delta(p) {
  let share = product(max(0, 1 - abs(cells_from(components(p)[a], a))) for a in axes)
  return share/integral(share)
}
