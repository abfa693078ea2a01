# says: 'a' has no boundary condition, so this may have many solutions
grid x in 0..1 cells 40
field a
solve a: dx(a) + a = x
