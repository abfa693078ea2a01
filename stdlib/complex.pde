# Complex numbers, as vectors [real part, imaginary part]. Sums, real multiples and derivatives are a vector's.

# Multiplying by i is a quarter turn. As that matrix, it lets i*z be written as on paper.
let i = [[0, -1], [1, 0]]

def conjugate(z) = [z[0], -z[1]]

def modulus(z) = norm(z)

# atan2 tells -0 from 0, and negating a real number makes one.
def _unsigned_zero(a) = if a == 0 then 0 else a

# In -pi..pi: pi on the negative real axis, and 0 at 0.
def phase(z) = atan2(_unsigned_zero(z[1]), _unsigned_zero(z[0]))

def from_polar(size, angle) = size*[cos(angle), sin(angle)]

def times(a, b) = [a[0]*b[0] - a[1]*b[1], a[0]*b[1] + a[1]*b[0]]

def quotient(a, b) = times(a, conjugate(b))/dot(b, b)

def complex_exp(z) = from_polar(exp(z[0]), z[1])

# The principal values, which are cut along the negative real axis.
def complex_log(z) = [log(modulus(z)), phase(z)]

def complex_power(z, p) = from_polar(modulus(z)^p, p*phase(z))

# Red, green and blue for a picture: the hue is the phase, and the brightness the modulus, up to `full`.
# Cosines, unlike the usual hexagon of hues, have no corners that would show as false bands.
def phase_colour(z, full = 1) = min(modulus(z)/full, 1)*[(1 + cos(phase(z) - 2*pi*k/3))/2 for k in 0..2]
