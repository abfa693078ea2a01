# On a flat mesh of right triangles the cotangent Laplacian is the five-point one.
mesh rectangle(2, 1, 16, 10)
field inside = 1
on boundary: inside = 0
field u = x^2 + 3*y^2 + x*y
field k = 2 + x
expect inside*laplacian(u) == 8*inside within 1e-11
expect div(grad(u)) == laplacian(u) within 1e-11
expect inside*div(k*grad(x + y)) == inside within 1e-11
expect div([x, 2*y, 0]) == 3 within 1e-12
expect grad([x, 2*y]) == [[1, 0, 0], [0, 2, 0]] within 1e-13
field slope = grad(u).x
expect inside*(slope - (2*x + y)) == 0 within 1e-12

field flow on triangles = [1, 2, 0]
expect inside*div(flow) == 0 within 1e-12
expect integral(u*div(flow)) == -integral(dot(grad(u), flow)) within 1e-11
expect integral(1, over = boundary) == 6 within 1e-13
expect mean(x, over = boundary) == 1 within 1e-13
expect max(x*(2 - x) + y*(1 - y), over = boundary) == 1
expect integral(x*y*(1 - y)*normal.x, over = boundary) == 2*(1 - 0.1^2)/6 within 1e-13

# Without a condition nothing crosses the boundary, and the operator is the variation of Dirichlet's energy.
expect integral(laplacian(u)) == 0 within 1e-11
expect variation(integral(dot(grad(u), grad(u))/2), u) == -laplacian(u) within 1e-10
