# A later condition takes over where it overlaps an earlier one, component by component.
grid x in 0..1 cells 8, y in 0..1 cells 8
field v = [x, y]
on boundary: v = [1, 2]
on y.max: v.x = 3
on y.max where x > 0.5: v = [4, 5]

expect v(0, 0.5) == [1, 2] and v(0.25, 1) == [3, 2] and v(0.75, 1) == [4, 5] within 1e-12
