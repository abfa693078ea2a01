# The product is refused before its hundred million entries are made.
# exit: 2
# errors: 1
# says: more than 2000000 operations
let long = [k for k in 1..9999]
print outer(long, long)[0, 0]
