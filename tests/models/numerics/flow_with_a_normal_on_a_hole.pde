# says: leaks through an excluded region
# says: a viscous flow cannot slip along an excluded region
grid x in 0..1 cells 12, y in 0..1 cells 12
exclude hole where (x - 0.5)^2 + (y - 0.5)^2 < 0.07
field v on faces = [0, -1]
field w on faces = [0, -1]
dt(w) = laplacian(w)
on boundary { v = [0, 0]; w = [0, 0] }
on hole { cross(v, normal) = 0; dot(w, normal) = 0 }
at 1 {
  project v: div(v) = 0
  project w: div(w) = 0
}
integrate to 0
