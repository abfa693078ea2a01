# format_1_sets.ckpt is of this text, at t = 2. Neither may change.
particles beads count 3
links springs on beads joining index, index + 1 where index < 2
field q on beads = index
field load on springs = 0
dt(q) = index
dt(load) = b.index
integrate to 4 step 1 with euler
expect q == (1 + t)*index
expect load == t*(index + 1)
