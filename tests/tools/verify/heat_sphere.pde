mesh sphere(2)
field u = x*y
dt(u) = laplacian(u)
integrate to 0.1
let u_error = u - exp(-6*t)*x*y
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
