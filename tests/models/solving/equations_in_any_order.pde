grid x in 0..1 cells 40, y in 0..1 cells 40
field a
field b
var c
let mode = sin(pi*x)*sin(pi*y)
let k2 = 2*(2*sin(pi*dx/2)/dx)^2
solve c, a, b { laplacian(b) = c*mode; a(0.5, 0.5) = 1; laplacian(a) = b }
on boundary { a = 0; b = 0 }
expect a == mode/cos(pi*dx/2)^2 within 1e-8
expect c == (k2/cos(pi*dx/2))^2 within 1e-6
