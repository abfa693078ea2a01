# Every solver gives the discrete answer.
grid x in 0..1 cells 24, y in 0..1 cells 20
let mode = sin(pi*x)*sin(2*pi*y)
let rate = (2*sin(pi*dx/2)/dx)^2 + (2*sin(pi*dy)/dy)^2
field a
field b
field c
field d
field e
field f
solve a with multigrid: -laplacian(a) = rate*mode
solve b with fft: -laplacian(b) = rate*mode
solve c with cg: -laplacian(c) = rate*mode
solve d with gmres: -laplacian(d) = rate*mode
solve e with direct: -laplacian(e) = rate*mode
solve f with jacobi: -laplacian(f) = rate*mode
on boundary { a = 0; b = 0; c = 0; d = 0; e = 0; f = 0 }
expect [a, b, c, d, e, f] == mode*[1, 1, 1, 1, 1, 1] within 1e-8
