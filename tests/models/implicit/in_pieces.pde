# The step's equation, q = 1 + 0.3 q^2, has no root; its halves' have.
# says: taken in pieces
var q = 1
dt(q) = q^2
integrate to 0.3 step 0.3 with backward_euler
def half(from) = (1 - sqrt(1 - 0.6*from))/0.3
expect q == half(half(1)) within 1e-9
expect steps == 1
