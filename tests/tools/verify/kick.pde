# An event between two steps.
var y = 1
dt(y) = -y
at 0.33: y += 1
integrate to 1 step 0.1
print "y", abs(y - exp(-t) - exp(0.33 - t)), abs(y - exp(-t) - exp(0.33 - t))
