# The steps miss the landing by the same time, however often they are halved.
var height = 0.299^2/2
dtt(height) = -1
when height < 0: stop
integrate to inf step 0.1
print "t", abs(t - 0.299), abs(t - 0.299)
