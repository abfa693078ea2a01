# Labels that are too many or too few for the picture.
# exit: 2
# errors: 8
grid x in 0..1 cells 4, y in 0..1 cells 4
field u = x
field v = [x, y]
field c = [x, y, 1]
var q = 0

# says: takes 2 labels for the horizontal and vertical axes, and then perhaps one for the colour bar; the list has 1
draw u to "a.png" with labels = ["x"]
# says: the colour bar; the list has 4
draw v to "b.png" with labels = ["x", "y", "u", "v"]
# says: or one for each of its 3 panels; the list has 4
draw c to "c.png" with labels = ["x", "y", "r", "g"]
# says: horizontal and vertical axes; the list has 3
draw c to "d.png" with rgb, labels = ["x", "y", "c"]
# says: takes 1 label for the horizontal axis, and then perhaps one for the vertical axis
draw q to "e.png" with labels = ["t", "q", "r"]
# says: takes 2 labels for the horizontal axes, and then perhaps one for the height
draw u to "f.png" with surface, labels = ["x", "y", "z", "u"]
# says: takes 3 labels for the axes of the box
draw u to "g.png" with points = c, labels = ["x", "y"]
# says: 'image' gives the bare pixels
draw u to "h.png" with image, labels = ["x", "y"]
