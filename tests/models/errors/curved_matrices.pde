# exit: 2
# errors: 3
# says: 'div' takes a 2 by 2 matrix
# says: may be a true tensor or just a table of numbers
# says: this matrix has no value on the grid's pole
grid polar r in 0..1 cells 8, theta in 0..2*pi cells 8 periodic
field v on faces
field w = [r, r]
print max(div([v, v, v])[0])
print max(div(outer(w, w))[0])
print max(div(transpose(grad(v)))[0])
