# says: a given value of 'closed' can set off a growing mode where the flow leaves
# says: where this free edge of 'w' meets another wall a mode can grow
# never says: 'open'
# never says: 'upwinded'
grid x in 0..1 cells 8, y in 0..1 cells 8
field closed
field open
field upwinded
field w
dt(closed) = -(1 + x)*dx(closed)
dt(open) = -(1 + x)*dx(open)
dt(upwinded) = -advect(upwinded, [1 + x, 0])
dt(w) = -laplacian(laplacian(w))
on x.min { closed = 0; open = 0 }
on x.max { closed = 0; dn(open) = 0 }
on boundary: upwinded = 0
on boundary { w = 0; dn(w) = 0 }
on x.max { dxx(w) + 0.3*dyy(w) = 0; dxxx(w) + 1.7*dxyy(w) = 0 }
integrate to 1e-6 step 1e-6
