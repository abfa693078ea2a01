# Triggers hold the steps down, so a finer tolerance alone would change nothing.
var q = 1
dtt(q) = -q
integrate to 10 with dopri5(tolerance = 1e-2)
every 0.1: expect abs(q) < 2
print "q", abs(q - cos(t)), abs(q - cos(t))
