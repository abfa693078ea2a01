grid x in 0..1 cells 4, y in 0..1 cells 4, z in 0..1 cells 4
exclude block where x > 0.5 and y > 0.5
particles dust count 5
field pos on dust = [index/9, 0.2, 0.5]
field u = x + y*z
on block: u = 0
draw dust to "dust.gif"
