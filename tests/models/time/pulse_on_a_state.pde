# says: a brief pulse may be stepped over; give the method a 'max_step'
var q = 1
var heat = 0
dt(q) = -q
dt(heat) = abs(q - t) < 0.001
integrate to 2
