# exit: 3
# says: the end of a range must be a whole number, but is 2.5
var last = 2.5
at start { for k in 1..last { print k } }
