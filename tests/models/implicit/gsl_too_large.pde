# exit: 2
# says: this model has 4096; use esdirk4 or trbdf2
grid x in 0..1 cells 64 periodic, y in 0..1 cells 64 periodic
field u = x
dt(u) = laplacian(u)
integrate to 1 with gsl_msbdf
