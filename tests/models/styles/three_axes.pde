# exit: 2
# errors: 2
grid x in 0..1 cells 4, y in 0..1 cells 4, z in 0..1 cells 4
field u = x

# says: on three axes, only a .pvd file takes 'points'
draw u to "a.png" with points = [x, y, z]
# says: and no surface or volume
draw u to "b.png" with slice(y), volume
