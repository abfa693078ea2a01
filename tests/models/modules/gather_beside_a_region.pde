# Beside an excluded region, gather's weights still add up to 1: a constant is exact, and a slope errs by under a cell.
import transfers
grid x in 0..1 cells 16 periodic, y in 0..1 cells 16
exclude rock where norm(position - [0.5, 0.5]) < 0.25
particles dust count 4 per cell
field pos on dust = position
field level = 3
field height = y
field flow on faces = [1, 2]
expect gather(level, pos) == 3 within 1e-14
expect gather(flow, pos) == [1, 2] within 1e-14
expect gather_gradient(level, pos) == [0, 0] within 1e-12
expect gather(height, pos) == pos.y within dy
expect x.periodic and not y.periodic
