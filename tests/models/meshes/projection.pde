# The nearest places at which the links have length 1: a straight chain grows about its middle.
particles beads count 30
links rods on beads joining index, index + 1 where index < 29
field pos on beads = [0.9*index, 0]
at start: project pos: norm(a.pos - b.pos) = 1
expect pos == [index - 1.45, 0] within 1e-8
