# Maxwell's equations by Yee's scheme: the fields are staggered in space, and take turns in time.
param n = 192
param count = 40
grid x in 0..n cells n periodic, y in 0..n cells n periodic, z in 0..n cells n periodic
field E on edges = [random(), random(), random()]
field B on faces = [0, 0, 0]
step {
  B -= 0.5*curl(E)
  E += 0.5*curl(B)
}
integrate to count step 1
print mean(E.x^2) + mean(E.y^2) + mean(E.z^2)
