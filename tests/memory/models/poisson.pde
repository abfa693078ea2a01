grid x in 0..1 cells 60, y in 0..1 cells 60
field a
field b
field c
field d
field e
solve a with fft: laplacian(a) = x
solve b with multigrid: div((1 + x)*grad(b)) = x
solve c with direct: laplacian(c) = x
solve d with direct: laplacian(d) + 9*dx(d) = x
solve e with cg: laplacian(e) - 1e4*e = x
on boundary { a = 0; b = 0; c = 0; d = 0; e = 0 }
print "{[mean(a), mean(b), mean(c), mean(d), mean(e)]:.7f}"
