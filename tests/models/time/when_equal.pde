# says: will pass this value without equalling it
var height = 0
dt(height) = 1
when height == pi/4: stop
integrate to 1
