# Far from the origin in single precision, the rounding of the springs outweighs gravity. The sheet still falls,
# if only roughly, and the run says so.
# says: use double precision
option precision = single
mesh rectangle(1, 1, 10, 10)
field pos = position + [100, 0, 0]
let E = sum(25000*(norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges)
dtt(pos) = -diff(E, pos)/(0.2/121) + [0, 0, -9.81]
integrate to 1 step 0.1 with backward_euler
expect -9.81*0.55*1.5 < mean(pos.z) < -9.81*0.55/2
