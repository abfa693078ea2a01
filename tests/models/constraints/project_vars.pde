# The nearest point of an ellipse has the normal through the start.
var q = [2, 1.5]
at start: project q: q.x^2/4 + q.y^2 = 1
expect q.x^2/4 + q.y^2 == 1 within 1e-9
expect cross([2, 1.5] - q, [q.x/4, q.y]) == 0 within 1e-7

# A floor takes the velocity that would have gone through it.
var h = 1
dtt(h) = -10
step: project h: h >= 0
integrate to 1 step 0.01 with symplectic_euler
expect h == 0 and dt(h) == 0 within 1e-9
