# '=' and '==' each stand where the other belongs.
# exit: 2
# errors: 5

# says: to compare, write '=='
when t = 1: stop

# says: to give a value, write '='
param a == 1

# says: an equation or an assignment takes '='
dt(u) == -u

# says: an equation takes '='
on boundary: u == 0

# says: a range is given with 'in'
grid x = 0..1 cells 4
