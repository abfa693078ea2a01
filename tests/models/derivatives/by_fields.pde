# Each derivative is known in closed form, at the discrete level too.
grid x in 0..1 cells 16, y in 0..2 cells 12 periodic
field u = 1 + x^2*(2 + sin(pi*y))
var a = 3
on x.min: u = a
on x.max: dn(u) = 0
let cube = u^3

expect diff(cube + x*u, u) == 3*u^2 + x within 1e-13
expect diff(sum(u^2), u) == 2*u within 1e-13
expect variation(integral(cube), u) == 3*u^2 within 1e-12
expect variation(integral(dot(grad(u), grad(u))/2), u) == -laplacian(u) within 1e-9
expect variation(mean(u)^2, u) == mean(u) within 1e-13
expect diff(max(u), u) == (u == max(u))/sum(u == max(u))
# Through the wall's rule, whose ghost is 2*a - u.
expect diff(laplacian(u), a) == 2*(x < dx)/dx^2 within 1e-9
expect diff(integral(dn(u), over = x.min), a) == 2*2/dx within 1e-11
