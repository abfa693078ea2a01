# exit: 2
# errors: 9
var a = 1
var b = 1
var c = [1, 0]
var d = 0
param k = 1
param mass = [[2, 0], [0, 1]]
dtt(a) = -a

# says: for a first velocity write 'at start: dt(a) = ...'
dt(a) = 1
# says: gets its first value where it is declared
b(0) = 1
# says: swap the two sides
-b = dt(b)
# says: a derivative is written dt(b)
b_t = -b
# says: an assignment belongs in a block
b = 2
# says: an equation is given whole
dt(b) += 1
# says: is not a state
dt(k) = 1
# says: multiply the right side by inverse(mass)
mass*dtt(c) = -c
# says: use noise()
dt(d) = random()
integrate to 1
