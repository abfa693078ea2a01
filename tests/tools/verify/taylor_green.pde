# A pressure, known only up to a constant.
grid x in 0..2*pi cells 16 periodic, y in 0..2*pi cells 16 periodic
field vel on faces = [sin(x)*cos(y), -cos(x)*sin(y)]
field p
dt(vel) = 0.1*laplacian(vel) - advect(vel, vel, scheme = centered) - grad(p)
solve p: div(vel) = 0
integrate to 0.5 step 0.1 with rk4
let fade = exp(-0.2*t)
let p_error = p - fade^2*(cos(2*x) + cos(2*y))/4
print "p", sqrt(mean(p_error^2)), max(abs(p_error))
let error_x = vel.x - fade*sin(x)*cos(y)
let error_y = vel.y + fade*cos(x)*sin(y)
print "vel", sqrt(mean(error_x^2) + mean(error_y^2)), max(max(abs(error_x)), max(abs(error_y)))
