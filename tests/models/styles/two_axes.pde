# Styles that do not go with each other, or with what is drawn on two axes.
# exit: 2
# errors: 12
grid x in 0..1 cells 4, y in 0..1 cells 4
field u = x
field c = [x, y, 1]
var q = 0

# says: 'image' gives the bare pixels
draw u to "a.png" with image, title = "u"
# says: 'rgb' needs a vector of 3
draw u to "b.png" with rgb
# says: 'rgb' takes no colour map
draw c to "c.png" with rgb, magma
# says: only 'image' takes more
draw u to "d.png" with zoom = 4
# says: 'slice' needs a field on three axes
draw u to "e.png" with slice(y)
# says: 'volume' needs a field on three axes
draw u to "f.png" with volume
# says: 'points' needs a field
draw q to "g.png" with points = c
# says: only .obj and .pvd files take 'points'
save u to "h.nc" with points = c
# says: 'surface' needs a field
draw q to "i.png" with surface
# says: 'level' is for a surface
draw u to "j.png" with surface(level = 1)
# says: 'azimuth' and 'elevation' are for a surface or a volume
draw u to "k.png" with azimuth = 30
# says: 'arrows' go over a map
draw u to "l.png" with surface, arrows = [x, y]
