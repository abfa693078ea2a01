# Stoker's dam break (1957). A bore runs into the shallow water, and a smooth wave back into the deep.
# test with: --set n=200
param n = 800
param g = 9.81
param deep = 2
param shallow = 0.4
grid x in -10..10 cells n

# The depth, and the discharge.
field q = [if x < 0 then deep else shallow, 0]
let depth = q[0]
let velocity = q[1]/depth

dt(q) = -dx(flux(velocity*q + [0, g*depth^2/2], q, abs(velocity) + sqrt(g*depth)))
on boundary: dn(q) = [0, 0]

integrate to 1.5 step 0.4*dx/max(abs(velocity) + sqrt(g*depth)) with ssprk3

# Between the two waves, the velocity that the smooth one leaves must be that which the bore brings.
param c = sqrt(g*deep)
var middle = (deep + shallow)/2
let current = 2*(c - sqrt(g*middle))
solve middle: current = (middle - shallow)*sqrt(g/2*(1/middle + 1/shallow))
let bore = t*current*middle/(middle - shallow)
let stoker = if x > bore then shallow else clamp((2*c - x/t)^2/(9*g), middle, deep)

let miss = mean(abs(depth - stoker))

draw depth, stoker, velocity to "shallow_water_dam.png"
print "depth behind the bore {depth(bore/2):.5f}"
print "Stoker's depth {middle:.5f}"
print "mean error {miss:.5f}"

expect depth(bore/2) == middle within 1e-3
# The bore and the corners are spread over a few cells, so the mean error has first order.
expect miss < 0.06*dx
