# Each def of the module, against values worked on paper.
import complex
let a = [3, 4]
let b = [1, -2]

expect i*a == [-4, 3] and i*i*a == -a
expect conjugate(a) == [3, -4] and modulus(a) == 5
expect times(a, b) == [11, -2]
expect quotient(a, b) == [-1, 2] within 1e-15
expect phase([-1, -1]) == -3*pi/4 within 1e-15
expect phase([0, 0]) == 0 and phase(-[0, 0]) == 0 and phase(0*[-1, 0]) == 0
expect phase(-[1, 0]) == pi and phase([-1, -1e-300]) == -pi
expect complex_power(-[4, 0], 1/2) == [0, 2] within 1e-15
var real = [1, 0]
expect phase(-real) == pi and phase(-(0*real)) == 0
expect from_polar(2, pi/3) == [1, sqrt(3)] within 1e-15
expect complex_exp([log(2), pi]) == [-2, 0] within 1e-15
expect complex_log([0, -exp(2)]) == [2, -pi/2] within 1e-15
expect complex_power(a, 1/2) == [2, 1] within 1e-15
expect complex_power(b, 3) == [-11, 2] within 1e-13
expect complex_power([0, 0], 1/2) == [0, 0]

expect phase_colour([1, 0]) == [1, 1/4, 1/4] within 1e-15
expect phase_colour(from_polar(7, 2*pi/3)) == [1/4, 1, 1/4] within 1e-15
expect phase_colour([-1, 0], full = 2) == [0, 3/8, 3/8] within 1e-15

# A state that turns, and a field: the derivative of exp(2 i x) is 2 i times it.
grid x in 0..pi cells 32 periodic
option order = 8
field psi = from_polar(1, 2*x)
dt(psi) = i*dxx(psi)
integrate to 0.1 step 0.001
expect dx(psi) == 2*i*psi within 1e-7
expect psi == complex_exp([0, 2*x - 4*t]) within 1e-7
