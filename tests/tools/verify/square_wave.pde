# Two jumps.
grid x in 0..1 cells 100 periodic
def pulse(s) = abs(s % 1 - 0.5) < 0.2
field u = pulse(x)
dt(u) = -advect(u, [1])
integrate to 0.5 with ssprk3
let u_error = u - pulse(x - t)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
