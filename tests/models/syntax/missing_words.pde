# A word or sign that was left out is named.
# exit: 2
# errors: 10

# says: missing 'cells': an axis says
grid x in 0..1

# says: missing 'cells' before
grid y in 0..1 64

# says: missing 'else'
let a = if t > 0 then 1

# says: missing 'then'
let b = if t > 0 1 else 2

# says: missing ','
let c = [1 2]

# says: missing '='
param d 3

# says: missing 'to'
save u "u.nc"

# says: missing ':' before the equation
on x.max -dn(u) = u

# says: missing ':' before the statement
every 0.1 print t

# says: needs a time to end at
integrate step 0.1
