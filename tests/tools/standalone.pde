# Calls on much of the runtime: threads, walls, wrapping, chance, text and files.
grid x in 0..1 cells 300, y in 0..1 cells 200 periodic
field u = exp(-20*(x - 0.5)^2)*cos(2*pi*y) + 0.01*random()
dt(u) = 1e-3*laplacian(u) + sin(u)
on boundary: u = 0
integrate to 0.1 step 0.002 with rk4
every 0.05: print "t = {t:.2f}: {integral(u^2):.17g}"
save u to "u.nc"
draw u to "u.png"
