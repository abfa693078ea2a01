# Constant steps, of which the last is cut short.
var y = 1
dt(y) = -y^2
integrate to 2.05 step 0.1 with midpoint
print "y", abs(y - 1/(1 + t)), abs(y - 1/(1 + t))
