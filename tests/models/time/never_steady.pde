# exit: 3
# says: never settles
var q = 1
dtt(q) = -q
integrate to steady step 0.1 with verlet
