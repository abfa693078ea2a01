# Each construct is refused where it stands, and what depends on it stays quiet.
# exit: 2
# errors: 1
# says: 'separation' is not supported yet
let gap = separation(1, 2)
print 2*gap
