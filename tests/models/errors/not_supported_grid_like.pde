# exit: 2
# errors: 1
# says: 'grid like' is not supported yet
grid like "photo.png"
field u = x
dt(u) = dxx(u)
on x.min: u = 0
integrate to 1
