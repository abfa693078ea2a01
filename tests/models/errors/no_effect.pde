# Text that is allowed, but does not do what it seems to, gets a warning.
# errors: 0
grid x in 0..1 cells 8
field u = x
field smooth = x
field decaying = x
var q = 1

# says: this declares a new 'q', which nothing uses
at start: var q = 2

# says: this condition has no effect
on boundary: dn(decaying) = 0

# says: this reads 'smooth' beyond a wall where it has no condition
at start { repeat 3 { smooth += 0.001*laplacian(smooth) } }

# says: a block's field is extrapolated
step { field w = u; u += dt*laplacian(w); decaying *= 0.9 }
integrate to 0.002 step 0.001

# says: this range is empty
at end { for k in 3..1 { print k } }

# says: the colour map 'magma' has no effect
draw u to "u.png" with magma
