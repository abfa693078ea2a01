# A line goes on only by the rules, and a near miss says which rule.
# exit: 2
# errors: 5

# says: to continue the line before, indent it deeper
print 1
- 2

# says: cannot start with '*'
print 1
* 2

# says: join this line to the one before
print 1
  with rk4

# says: the next line is read as that value
dt(a) = 1 +
dt(b) = 2

# says: expected a value after '='
param c =
param d = 2
