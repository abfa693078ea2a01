# exit: 2
# errors: 2
# says: with 'per cell' or 'where', is not supported yet
# says: 'within' a distance is not supported yet
grid x in 0..1 cells 4
particles water count 4 per cell
particles dust count 10
links rods on dust within 0.1
field pos on water = position
print sum(e.index for e in rods)
