# Mistakes in one style or option.
# exit: 2
# errors: 19
grid x in 0..1 cells 4, y in 0..1 cells 4, z in 0..1 cells 4
field u = x

# says: a range has two ends
draw u to "a.png" with range = 1
# says: a range must run upward
draw u to "b.png" with range = 1..0
# says: a title is a string
draw u to "c.png" with title = 3
# says: labels are a list of strings
draw u to "c1.png" with labels = "x"
draw u to "c2.png" with labels = []
# says: a label is a string
draw u to "c3.png" with labels = ["x", 3]
# says: a picture has one list of labels
draw u to "c4.png" with labels = ["x", "y"], labels = ["x", "y"]
# says: 'save' takes no labels
save u to "c5.nc" with labels = ["x", "y"]
# says: an arrow has a component for each axis
draw u to "d.png" with arrows = [x, y]
# says: a point is a vector of 3, or in a plane of 2
save u to "e.pvd" with points = x
# says: unknown option, as in range = 0..1; did you mean 'azimuth'?
draw u to "f.png" with volume(azimut = 3)
# says: an option has a name
draw u to "g.png" with volume(3)
# says: 'save' takes no title
save u to "h.nc" with title = "u"
# says: 'save' takes no style
save u to "i.nc" with magma
# says: a picture has one slice
draw u to "j.png" with slice(x), slice(y)
# says: a slice needs an axis of the grid
draw u to "k.png" with slice
# says: a picture has one colour map
draw u to "l.png" with magma, gray
# says: either a surface or a volume
draw u to "m.png" with surface, volume
# says: the zoom
draw u to "n.png" with image, zoom = 65
