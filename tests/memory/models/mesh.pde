mesh sphere(1)
field u = x*y
field strain on edges = length
save u to "u.obj"
save u, strain to "u.pvd"
save u to "u.csv"
draw u to "u.png"
