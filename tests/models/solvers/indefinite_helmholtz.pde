# Multigrid stalls on waves in a varying medium, and a stronger solver takes over.
grid x in 0..1 cells 96, y in 0..1 cells 96
let wave = 2500*(1 + x*y)
field exact = sin(3*x + y)*x*(1 - x)*y*(1 - y)
field u
solve u: laplacian(u) + wave*u = laplacian(exact) + wave*exact
on boundary { u = 0; exact = 0 }
expect u == exact within 1e-8
