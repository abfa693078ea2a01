# Nothing moves until the ramp comes. A `when` that changes nothing is not waited for.
var a = 0
dt(a) = 1 + tanh(t - 50) - a
when t > 1000: stop
integrate to steady step 0.1
expect a == 2 within 1e-5
expect t < 1000
