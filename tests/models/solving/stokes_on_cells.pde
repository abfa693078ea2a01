# says: leaves a checkerboard
grid x in 0..1 cells 12, y in 0..1 cells 12
field u; field v; field p
solve u, v, p { laplacian(u) = dx(p); laplacian(v) = dy(p); dx(u) + dy(v) = 0 }
on boundary { u = 0; v = 0 }
on y.max: u = 1
