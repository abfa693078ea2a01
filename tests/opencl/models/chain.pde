# The host solves on a set, with a matrix that it reads from the device. Each spring stretches by the weight below it.
particles beads count 5
links springs on beads joining index, index + 1 where index < 4
field drop on beads = 0
dt(drop) = 1 - diff(sum(1e6/2*(s.b.drop - s.a.drop)^2 for s in springs), drop)
on beads where index == 0: drop = 0
integrate to 2 step 1 with backward_euler
expect 1e6*drop == index*(9 - index)/2 within 1e-6
