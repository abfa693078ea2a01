# The hoop stress has no axis, and is given as the last row and column.
grid cylindrical r in 0..1 cells 8, z in 0..1 cells 8
field v on faces = [r*z, z^2]
let g = grad(v)
let stress = [[g[0, 0], g[0, 1], 0], [g[1, 0], g[1, 1], 0], [0, 0, 3*v.r/r]]
let force = div(stress)
expect force[0] == -2*z/r within 1e-10
expect force[1] == 2 within 1e-10
