# The solution has a corner, which interpolation must not cross.
grid x in 0..1 cells 20
field u
solve u: div(harmonic(if x < 0.5 then 1 else 10)*grad(u)) = -0.01
on x.min: u = 0
on x.max: u = 1
let slope = (1 + 0.01*(0.125 + 0.0375))/0.55
let exact = if x < 0.5 then slope*x - 0.005*x^2 else 1 - (slope*(1 - x) - 0.005*(1 - x^2))/10
let u_error = u - exact
print "u", sqrt(mean(u_error^2)), max(abs(u_error))
