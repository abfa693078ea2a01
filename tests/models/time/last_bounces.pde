# Each flight is half as long as the one before, so there are infinitely many before t = 3.
# says: fires ever faster towards t = 3
var height = 1
dtt(height) = -2
when height < 0: dt(height) = -dt(height)/2
integrate to 4 with dopri5
