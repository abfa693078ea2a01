# A solid has its volume, and its triangles are its surface.
mesh box(1, 2, 3, 2, 3, 4)
expect sum(volume) == 6 within 1e-13
expect sum(f.area for f in triangles) == 22 within 1e-13
expect integral(x + y + z) == 6*3 within 1e-12
expect count(vertices) == 3*4*5
field inside = 1
on boundary: inside = 0
expect sum(inside) == 1*2*3
expect norm(normal) == 1 - inside within 1e-15
expect integral(1, over = boundary) == 22 within 1e-13
field u = 2*x - y + 5*z
expect grad(u) == [2, -1, 5] within 1e-13
expect inside*laplacian(u) == 0 within 1e-12
