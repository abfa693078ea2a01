# GSL's steps.
var q = 1
dtt(q) = -q
integrate to 50
print "q", abs(q - cos(t)), abs(q - cos(t))
print "dt(q)", abs(dt(q) + sin(t)), abs(dt(q) + sin(t))
