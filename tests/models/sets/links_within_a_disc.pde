# On a curved grid, places are in its coordinates, and distances are straight: two rings of twelve.
grid polar r in 0..3 cells 3, theta in 0..2*pi cells 4 periodic
particles dots count 24
field pos on dots = [1 + floor(index/12), pi/6*(index % 12)]
links inner on dots within 2*sin(pi/12)
links spokes on dots within 1 where a.r != b.r
links diameters on dots within 2 where a.r + b.r == 2 and length > 1.99
expect count(inner) == 12
expect max(abs(e.length - 2*sin(pi/12)) for e in inner) < 1e-14
expect count(spokes) == 12
expect count(diameters) == 6
expect mean(e.length for e in diameters) == 2 within 1e-14
