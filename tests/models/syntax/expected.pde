# With no likely mend, the message lists what would fit.
# exit: 2
# errors: 6

# says: expected a value, but found ']'
let a = []

# says: expected an operator or the end of the statement, but found '2'
param b = 1 2

# says: expected a name or a string
import 3

# says: expected '(', but found '='
def f = 1

# says: expected a statement, but found ':'
at end:: stop

# says: expected '=' after 'a'
integrator own { a }
