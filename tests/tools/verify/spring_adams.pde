# A method that changes its order.
var q = 1
dtt(q) = -q
integrate to 20 with gsl_msadams
print "q", abs(q - cos(t)), abs(q - cos(t))
