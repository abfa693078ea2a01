grid x in -1..1 cells 5, y in -1..1 cells 5, z in -1..1 cells 5
field u = 0.5 - x^2 - y^2 - z^2
exclude corner where x > 0.7 and y > 0.7
save u to "ball.obj"
save u to "ball.csv"
draw u to "ball.png" with surface
draw u to "fog.png" with volume
