# Statements that have the right words in the wrong way.
# exit: 2
# errors: 10

# says: 'to' is given twice
integrate to 1 to 2

# says: an axis runs over a range
grid x in 1 cells 4

# says: 'where' goes with the wall
on y.min: u = 0 where x < 0.5

# says: only a constraint of 'project' takes 'for'
solve u: u = k for k in 1..2

# says: expected an equation
solve v: laplacian(v)

# says: a constraint takes '=', '<=' or '>='
step { project u: u < 1 }

# says: a constraint has one
step { project u: 0 <= u <= 1 }

# says: 'not' needs parentheses
let a = 2*not t + 1

# says: write vel(...).x
let b = vel.x(0.5)

# says: 'print' to see it
at end: t + 1
