# The chemical potential comes from the energy, and its second derivatives from an implicit method.
param eps = 0.05
grid x in 0..1 cells 48, y in 0..1 cells 48 periodic
field c = 0.1 + 1e-6*cos(2*pi*x)*cos(2*pi*y)
let E = integral(eps^2/2*dot(grad(c), grad(c)) + (1 - c^2)^2/4)
let mu = variation(E, c)
dt(c) = laplacian(mu)
on boundary: dn(c) = 0
on boundary: dn(mu) = 0
integrate to 0.02 step 0.001 with esdirk4
let k2 = 2*(2*sin(pi*dx)/dx)^2
expect c == 0.1 + 1e-6*cos(2*pi*x)*cos(2*pi*y)*exp(k2*(1 - 3*0.1^2 - eps^2*k2)*t) within 2e-11
