# exit: 2
# errors: 3
# says: the file has 'x' already
# says: 'length' is on the edges and 'facing' on the triangles, and one .pvd file cannot hold both
# says: a .npy file holds one array
mesh sphere(0)
field facing on triangles = normal.z
save length, x to "a.nc"
save length, facing to "b.pvd"
save facing, max(facing) to "c.npy"
