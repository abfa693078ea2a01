# exit: 2
# errors: 2

# says: write x.min or x.max
on x = 0: u = 0

# says: a condition has one '='
on boundary: u = v = 0
