# Random tracers drift in a shear flow that decays. Finer grids carry the same tracers.
grid y in 0..1 cells 16 periodic
field u = sin(2*pi*y)
dt(u) = 0.05*dyy(u)
particles dust count 200
field height on dust = random()
field way on dust = 0
dt(way) = u(height)
integrate to 1 step 0.02 with rk4
let way_error = way - sin(2*pi*height)*(1 - exp(-0.2*pi^2*t))/(0.2*pi^2)
print "way", sqrt(mean(way_error^2)), max(abs(way_error))
