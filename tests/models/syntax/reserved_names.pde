# A reserved word cannot be a name.
# exit: 2
# errors: 3

# says: 'in' is a reserved word
param in = 3

# says: 'mesh' is a reserved word
mesh = 2

# says: 'at' is a reserved word
def f(at) = 2*at
