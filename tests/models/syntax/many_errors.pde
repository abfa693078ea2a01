# Only the first errors are shown.
# exit: 2
# errors: 20
# says: only the first 20 are shown

print 1t; print 2t; print 3t; print 4t; print 5t
print 6t; print 7t; print 8t; print 9t; print 10t
print 11t; print 12t; print 13t; print 14t; print 15t
print 16t; print 17t; print 18t; print 19t; print 20t
print 21t; print 22t; print 23t; print 24t; print 25t
