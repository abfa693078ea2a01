# A wave on a sphere, at the step that stability allows.
mesh sphere(3)
field h = z
dtt(h) = laplacian(h)
integrate to 20 with verlet
expect h == cos(sqrt(2)*t)*z within 0.02
