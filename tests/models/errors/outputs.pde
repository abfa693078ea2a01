# These are found before the run, not at its end.
# exit: 2
# errors: 7
# says: outputs.pde:10:1: error: the file has 't' already
# says: the file has 'x' already
grid x in 0..1 cells 8, y in 0..1 cells 8
field u = x
var q = 0

save t, q to "a.csv"
save x, u to "a.nc"
# says: 'image' needs a field, and this draws only numbers
draw q to "a.png" with image
# says: a picture has one range
draw u to "b.png" with magma(range = 0..1), range = 0..2
# says: did you mean 'viridis'?
draw u to "c.png" with virdis
# says: is written by 'draw'
save u to "d.png"
# says: needs a name
save 2*u to "e.nc"
