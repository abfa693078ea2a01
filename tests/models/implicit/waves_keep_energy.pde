# The trapezoidal rule turns each mode by a known angle, at ten times the explicit limit.
grid x in 0..1 cells 100
field h = sin(pi*x)
dtt(h) = dxx(h)
on boundary: h = 0
integrate to 2 step 0.1 with crank_nicolson
expect h == sin(pi*x)*cos(2*steps*atan(dt*sin(pi*dx/2)/dx)) within 1e-9
