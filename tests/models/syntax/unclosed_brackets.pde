# An unclosed bracket is reported where it was opened, and hides no later mistake.
let a = exp(-(t - 1)^2
let b = [1, 2)
let c = 1)
step {
  if t > 1 {
    stop
  print 2t
}
param d = 3 3

# exit: 2
# errors: 6
# says: unclosed_brackets.pde:2:12: error: this '(' is never closed
# says: unclosed_brackets.pde:3:14: error: expected ']', but found ')'
# says: unclosed_brackets.pde:3:9: note: to close this '['
# says: unclosed_brackets.pde:4:10: error: this ')' closes nothing
# says: unclosed_brackets.pde:6:12: error: this '{' is never closed
# says: unclosed_brackets.pde:8:10: error: missing '*'
# says: unclosed_brackets.pde:10:13: error: expected an operator
