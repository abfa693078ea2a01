# Complex numbers, as vectors [real part, imaginary part]. Sums, real multiples and derivatives are a vector's.

# Multiplying by i is a quarter turn. As that matrix, it lets i*z be written as on paper.
let i = [[0, -1], [1, 0]]

# The mirror image in the real axis.
def conjugate(z) = [z[0], -z[1]]

# The distance from 0.
def modulus(z) = norm(z)

# atan2 tells -0 from 0, and negating a real number makes one.
def _unsigned_zero(a) = if a == 0 then 0 else a

# In -pi..pi: pi on the negative real axis, and 0 at 0.
def phase(z) = atan2(_unsigned_zero(z[1]), _unsigned_zero(z[0]))

# The number with this modulus and phase.
def from_polar(size, angle) = size*[cos(angle), sin(angle)]

# The product of two complex numbers.
def times(a, b) = [a[0]*b[0] - a[1]*b[1], a[0]*b[1] + a[1]*b[0]]

# a over b.
def quotient(a, b) = times(a, conjugate(b))/dot(b, b)

# e to the power of z.
def complex_exp(z) = from_polar(exp(z[0]), z[1])

# The principal value, which is cut along the negative real axis.
def complex_log(z) = [log(modulus(z)), phase(z)]

# The principal value of z to a real power.
def complex_power(z, p) = from_polar(modulus(z)^p, p*phase(z))

# Red, green and blue for a picture: the hue is the phase, and the brightness the modulus, up to `full`.
# Cosines, unlike the usual hexagon of hues, have no corners that would show as false bands.
def phase_colour(z, full = 1) = min(modulus(z)/full, 1)*[(1 + cos(phase(z) - 2*pi*k/3))/2 for k in 0..2]
