# Burgers' shock, which moves at 1/2.
grid x in 0..1 cells 60
field u = x < 0.3
dt(u) = -dx(flux(u^2/2, u, max(abs(u))))
on x.min: u = 1
on x.max: dn(u) = 0
integrate to 0.57 step 0.4*dx with ssprk3
let u_error = u - (x < 0.3 + t/2)
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
