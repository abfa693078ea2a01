# The run turns implicit by itself.
var y = 0
dt(y) = -1e5*(y - sin(t)) + cos(t)
var z = 1
dt(z) = -z*y
integrate to 10
print "z", abs(z - exp(cos(t) - 1)), abs(z - exp(cos(t) - 1))
