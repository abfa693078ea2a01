# Terms and factors may stand on the left, and a rate may read another.
var a = 1
2*dtt(a) + 3*dt(a) + a = 0

var b = 0
1 - dt(b)/2 = b

var c = 0
dt(c) - dt(b) = 1

var v = [1, 2]
-dt(v) - v = 0

integrate to 1 with dopri5(tolerance = 1e-10)

expect a == 2*exp(-1/2) - exp(-1) within 1e-8
expect dtt(a) == exp(-1/2)/2 - exp(-1) within 1e-8
expect b == 1 - exp(-2) and c == b + 1 within 1e-8
expect v == exp(-1)*[1, 2] within 1e-8
