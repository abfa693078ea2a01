# Near the centre and the poles of a sphere, some axes couple thousands of times more strongly than others.
grid spherical r in 0..1 cells 20, theta in 0..pi cells 24, phi in 0..2*pi cells 24 periodic
let exact = r^2*(1 + sin(theta)^2*cos(2*phi))
field u
solve u with multigrid(iterations = 12): laplacian(u) = 6
on boundary: u = exact
expect u == exact within 1e-2
