grid x in 0..1 cells 96, y in 0..1 cells 96
field u = sin(3*x)*y
dt(u) = laplacian(u)
on boundary: u = 0
integrate to 3e-5 step 1e-5 with euler
every 1 steps {
  save u to "u.npy"
  save u to "u.pvd"
  save total = sum(u) to "total.csv"
  save total = sum(u) to "total_{steps}.npy"
}
