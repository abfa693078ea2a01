# A chain with held ends swings in its lowest mode. The beads are the model, and only the steps err.
particles beads count 9
links springs on beads joining index, index + 1 where index < 8
field q on beads = sin(pi*index/8)
dtt(q) = -diff(sum((s.a.q - s.b.q)^2/2 for s in springs), q)
on beads where index % 8 == 0: q = 0
integrate to 20 step 0.5 with verlet
let q_error = q - cos(2*sin(pi/16)*t)*sin(pi*index/8)
print "q", sqrt(mean(q_error^2)), max(abs(q_error))
