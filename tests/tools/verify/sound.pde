# Cells and faces, with a computed step.
grid x in 0..1 cells 12, y in 0..1 cells 10
let w = sqrt(2)*pi
field p = cos(pi*x)*cos(pi*y)
field v on faces
dt(p) = -div(v)
dt(v) = -grad(p)
on boundary: dot(v, normal) = 0
integrate to 0.6 step 0.4*dx/(1 + max(abs(p))) with ssprk3
let p_error = p - cos(w*t)*cos(pi*x)*cos(pi*y)
print "p", sqrt(mean(p_error^2)), max(abs(p_error))
let error_x = v.x - pi/w*sin(w*t)*sin(pi*x)*cos(pi*y)
let error_y = v.y - pi/w*sin(w*t)*cos(pi*x)*sin(pi*y)
print "v", sqrt(mean(error_x^2) + mean(error_y^2)), max(max(abs(error_x)), max(abs(error_y)))
