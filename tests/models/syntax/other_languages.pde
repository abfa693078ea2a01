# Habits from other languages are met with what to write here.
# exit: 2
# errors: 12

# says: write 'and'
let a = t > 0 && t < 1

# says: write 'or'
let b = t < 0 || t > 1

# says: write 'not'
let c = !a

# says: a comment starts with '#', and
// a remark (with an open bracket

# says: runs to the end of its line
/* a longer
   remark */

# says: did you mean 'param'?
const d = 1

# says: write a vector as [a, b]
let e = {1, 2}

# says: a vector takes square brackets
let f = (1, 2)

# says: a matrix is a list of rows
let g = [1, 2; 3, 4]

# says: 'print' takes no parentheses
print(a, b)

# says: a string takes double quotes
print 'a'

# says: write a separate 'param' for each
param h = 1, k = 2
