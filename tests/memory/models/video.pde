grid x in 0..1 cells 8, y in 0..1 cells 8
field u = x*y
draw u to "u.mp4" with image
