# A word that is nearly a keyword, where that keyword would fit.
# exit: 2
# errors: 7

# says: did you mean 'field'?
feild u = 0

# says: did you mean 'param'?
Param a = 1

# says: did you mean 'periodic'?
grid x in 0..1 cells 4 peridic

# says: did you mean 'print'?
every 1: prnt t

# says: did you mean 'stop'?
when t > 1: stpo

# says: did you mean 'else if'?
step { if t > 1 { stop } elif t > 2 { stop } }

# says: a product is written 2*rand
let b = 2 rand
