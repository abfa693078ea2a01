# Numbers that cannot be held, or could be misread.
# exit: 2
# errors: 4

# says: too large
param a = 1e999

# says: too small to tell from 0
param b = 1e-999

# says: a number has no '_'
param c = 1_000

# says: a range has two dots
grid x in 0...5 cells 4
