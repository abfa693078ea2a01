# A gradient, which folds periodic images back, and a run to steady.
grid x in 0..1 cells 8 periodic
field u = 1 + sin(2*pi*x)
dt(u) = -variation(integral(dot(grad(u), grad(u))/2), u)
integrate to steady step 0.005 with euler
expect u == 1 within 1e-5
