# Lengths of 1e-9, densities of 1e24 and charges of 1e-19 in one system: the Debye layer.
param charge = 1.602e-19
param permittivity = 1.04e-10
param thermal = 0.02585
param doping = 1e24
param debye = sqrt(permittivity*thermal/(charge*doping))
grid x in 0..20*debye cells 400, y in 0..debye cells 6 periodic
field phi
field n = doping
solve phi, n {
    permittivity*laplacian(phi) = charge*(n - doping)
    n = doping*exp(phi/thermal)
}
on x.min: phi = 1e-6
on x.max: phi = 0
expect phi == 1e-6*exp(-x/debye) within 5e-10
