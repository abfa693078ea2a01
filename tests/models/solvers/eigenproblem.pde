# At the answer the stencil is singular, and only the var makes the whole regular.
grid x in 0..1 cells 48, y in 0..1 cells 48
field u = 30*x*(1 - x)*y*(1 - y)
var lambda = 20
solve u, lambda { -laplacian(u) = lambda*u; integral(u^2) = 1 }
on boundary: u = 0
expect lambda == 2*(2*sin(pi*dx/2)/dx)^2 within 1e-7
expect u == 2*sin(pi*x)*sin(pi*y) within 1e-7
