# exit: 2
# errors: 11
grid x in 0..1 cells 8
field u = x
param speed = 1

# says: 't' is the time
param t = 0
# says: 'x' is an axis
var x
# says: is declared twice
param speed = 2
# says: is defined in terms of itself
param a = b
param b = a
# says: to multiply, write speed*(...)
print speed(2 - 1)
# says: did you mean 'dxx(u)'?
print max(u_xx)
# says: did you mean 'start'?
at strat: print 1
# says: did you mean 'steady'?
integrate to stedy step 1

# says: 'end' has a meaning of its own here
param end = 1
at end: print 1

# Names are checked in a def that is never called, and in a branch that is never taken.
# says: unknown name 'viscosity'
def unused(f) = viscosity*sample(f, 0.5, cubic) + integral(f, over = boundary)
# says: unknown name 'nowhere'
print sum(if k > 5 then nowhere else k for k in 1..2)
