# The param that counts the cells is also the length, and the step would be unstable on finer ones.
param n = 16
grid x in 0..n cells n periodic, y in 0..n cells n periodic
let k = 2*pi/n
field u = sin(k*x)*cos(k*y)
dt(u) = 0.2*laplacian(u)
integrate to 20 step 1 with euler
let u_error = u - exp(-0.4*k^2*t)*sin(k*x)*cos(k*y)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
