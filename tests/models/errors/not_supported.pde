# Each construct is refused where it stands, and what depends on it stays quiet.
# exit: 2
# errors: 1
# says: 'near' is not supported yet
let gap = near(1, 2, 3)
print 2*gap
