# Creeping flow through a square array of cylinders, driven by a uniform push. Once it is steady, the cylinder
# takes all the momentum that the fluid is given, whichever way the push points.
param n = 48
param R = 0.2
grid x in 0..1 cells n periodic, y in 0..1 cells n periodic
exclude cylinder where norm(position - [0.47, 0.52]) < R

let push = [1, -0.5]
field vel on faces
field p
solve vel, p {
  grad(p) - laplacian(vel) = push
  div(vel) = 0
}
on cylinder: vel = [0, 0]

let given = push*(1 - pi*R^2)
expect integral(p*normal - dn(vel), over = cylinder) == given within 0.6*dx
expect integral((p*identity - grad(vel) - transpose(grad(vel)))*normal, over = cylinder) == given within 1.2*dx
