# A constant step, which the finer meshes need shortened.
mesh rectangle(2, 1, 10, 7)
field h = sin(pi*x/2)*sin(pi*y)
dtt(h) = laplacian(h)
on boundary: h = 0
integrate to 1.2 step 0.06 with verlet
let h_error = h - cos(pi*sqrt(5/4)*t)*sin(pi*x/2)*sin(pi*y)
print "h", sqrt(mean(h_error^2)), max(abs(h_error))
