# Waves on water, their normals, and what a wave equation needs: a pulse to send, and walls that do not echo.

# ---- Dispersion ----
#
# Airy's small waves of wavenumber k. `tension` is the surface tension over the density.

def dispersion(k, depth = inf, gravity = 9.81, tension = 0) = sqrt((gravity*k + tension*k^3)*tanh(k*depth))

def phase_speed(k, depth = inf, gravity = 9.81, tension = 0) = dispersion(k, depth, gravity, tension)/k

def group_speed(k, depth = inf, gravity = 9.81, tension = 0) {
  # The bed is not felt at all by 40, and an infinite depth would give inf/inf.
  let reach = min(2*k*depth, 40)
  let stiffening = (gravity + 3*tension*k^2)/(gravity + tension*k^2)
  return phase_speed(k, depth, gravity, tension)*(stiffening + reach/sinh(reach))/2
}

# ---- Water surfaces ----
#
# A sea is a list of waves, and a wave is [amplitude, wavenumber along x, along y, angular frequency, phase].

def wave(amplitude, length, heading = 0, phase = 0, depth = inf, gravity = 9.81) {
  let k = 2*pi/length
  return [amplitude, k*cos(heading), k*sin(heading), dispersion(k, depth, gravity), phase]
}

def wave_amplitude(w) = w[0]

def wave_vector(w) = [w[1], w[2]]

def wave_frequency(w) = w[3]

def wave_angle(w, p = position, time = t) = dot(wave_vector(w), p) - wave_frequency(w)*time + w[4]

# The height of a sea whose water only rises and falls.
def sines(sea, p = position, time = t) = sum(wave_amplitude(w)*sin(wave_angle(w, p, time)) for w in sea)

# Where the water that rests at p has gone. It also sways toward each crest, on circles if `sway` is 1.
def gerstner(sea, sway = 1, p = position, time = t) {
  let aside = sum(wave_amplitude(w)*cos(wave_angle(w, p, time))*_unit(wave_vector(w)) for w in sea)
  return [p[0] + sway*aside[0], p[1] + sway*aside[1], sines(sea, p, time)]
}

# While this times `sway` is under 1, no crest of Gerstner's can fold over itself.
def steepness(sea) = sum(abs(wave_amplitude(w))*norm(wave_vector(w)) for w in sea)

# ---- Normals ----

def _unit(v) = v/norm(v)

# The upward unit normal of heights over a grid of two axes.
def height_normal(h) {
  let slope = grad(h)
  return _unit([-slope[0], -slope[1], 1])
}

# The unit normal of a surface that puts each point of such a grid at the 3-vector `place`.
def surface_normal(place) {
  let tangents = [diff(place, a) for a in axes]
  return _unit(cross(tangents[0], tangents[1]))
}

# ---- Sources and absorbing layers ----

# Ricker's wavelet, whose spectrum peaks at `frequency`. It is 1 at time 0, and under 1e-8 from 1.5/frequency away.
def ricker(time, frequency) {
  let s = (pi*frequency*time)^2
  return (1 - 2*s)*exp(-s)
}

def _to_nearest_wall() = min(min(a - a.min, a.max - a) for a in axes)

# A rate of damping that rises from 0 at `width` from the walls, gently so that the layer itself does not echo.
# A wave that goes straight in and back at `speed` keeps the share `echo` of its height.
def sponge(width, speed, echo = 1e-3, distance = _to_nearest_wall()) =
  1.5*speed/width*log(1/echo)*max(0, 1 - distance/width)^2
