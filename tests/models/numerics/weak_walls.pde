# The conditions that no closure makes stable above order 2.
# says: centred transport of 'nodal' can have a growing mode
# says: can have a growing mode at this condition for 'p'
# says: this condition for 'stepped' can set off a growing mode where the flow leaves
# says: a given slope of 'sloped' can set off a growing mode where the flow enters
# never says: 'upwinded'
option order = 4
grid x in 0..1 cells 16 mapped x + x^2/4
field nodal on nodes
field upwinded on nodes
field p on nodes
field v on nodes
field sloped
dt(nodal) = -dx(nodal)
dt(upwinded) = -advect(upwinded, [1])
dt(p) = -dx(v)
dt(v) = -dx(p)
dt(sloped) = -dx(sloped)
field stepped
step { stepped = stepped - dt*advect(stepped, [1]) }
on x.min { nodal = 0; upwinded = 0; dn(sloped) = 0 }
on boundary { p = 0; stepped = 0 }
integrate to 0.01 step 0.01
