# One transform is exact for every kind of point and wall.
grid x in 0..1 cells 18, y in 0..2 cells 15
field a on nodes
field b on nodes
field c on nodes
field v on faces
let f = exp(x)*cos(3*y)
solve a with fft(iterations = 1): laplacian(a) = f
solve b with fft(iterations = 1): laplacian(b) - b = f
solve c with fft(iterations = 1): laplacian(c) = f
solve v with fft(iterations = 1): v - laplacian(v) = [f, 2*f]
on boundary { a = 0; dn(b) = 0; c = 1; v = [0, 0] }
on x.min: dn(c) = 2
on x.max: dn(v) = [0, 0]
let inside = x > 0.01 and x < 0.99 and y > 0.01 and y < 1.99
expect (if inside then laplacian(a) - f else 0) == 0 within 1e-10
expect (if inside then laplacian(b) - b - f else 0) == 0 within 1e-10
expect (if inside then laplacian(c) - f else 0) == 0 within 1e-10
expect (if inside then v.x - laplacian(v).x - f else 0) == 0 within 1e-10
expect (if inside then v.y - laplacian(v).y - 2*f else 0) == 0 within 1e-10
