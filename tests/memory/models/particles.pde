grid x in 0..1 cells 4, y in 0..1 cells 4, z in 0..1 cells 4
particles sand count 1 per cell where y < 0.6
links bonds on sand within 1.1*dx where a.x < 0.5
field pos on sand = position
field u = x
dt(pos) = sum(q.pos - pos for q in near(sand.pos, pos, 0.3))
integrate to 0.02 step 0.01 with euler
print sum(pos.x), count(bonds)
draw sand to "sand.png"
