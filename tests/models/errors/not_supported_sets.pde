# exit: 2
# errors: 3
# says: a mesh is not supported yet
# says: a set of particles or links is not supported yet
mesh sphere(2)
particles dust count 10
links rods on dust within 0.1
field pos on dust = position
print sum(e.length for e in rods)
