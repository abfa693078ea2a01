# A set may be empty, and then has no say in adaptive steps.
particles dust count 0
field q on dust = 1
var level = 1
dt(q) = -q
dt(level) = sum(q) - level
integrate to 1 with dopri5
expect level == exp(-1) within 1e-6
