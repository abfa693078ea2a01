grid x in 0..1 cells 6, y in 0..1 cells 6
field u = x*y
dt(u) = -u
integrate to 0.1 step 0.1
every 1 steps {
  save u to "u.csv"
  save u to "u.pvd"
  save u to "u.npy"
  draw u to "u.gif" with image
}
