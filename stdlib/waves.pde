# Waves on water, their normals, and what a wave equation needs: a pulse to send, and walls that do not echo.

# ---- Dispersion ----
#
# Airy's small waves of wavenumber k. `tension` is the surface tension over the density.

# The depth in radians of the wave. The bed is not felt at all by 20, and an infinite depth must not meet k = 0.
def _depth_felt(k, depth) = min(abs(k)*min(depth, 1e30), 20)

# The angular frequency.
def dispersion(k, depth = inf, gravity = 9.81, tension = 0) =
  sqrt((gravity + tension*k^2)*abs(k)*tanh(_depth_felt(k, depth)))

# The speed of a crest.
def phase_speed(k, depth = inf, gravity = 9.81, tension = 0) =
  if k != 0 then dispersion(k, depth, gravity, tension)/k else if gravity == 0 then 0 else sqrt(gravity*depth)

# The speed of the energy.
def group_speed(k, depth = inf, gravity = 9.81, tension = 0) {
  let reach = 2*_depth_felt(k, depth)
  let stiffening = (gravity + 3*tension*k^2)/(gravity + tension*k^2)
  return phase_speed(k, depth, gravity, tension)*(if k == 0 then 1 else (stiffening + reach/sinh(reach))/2)
}

# ---- Water surfaces ----
#
# A sea is a list of waves, and a wave is [amplitude, wavenumber along x, along y, angular frequency, phase].

# A wave that travels toward `heading`, at the frequency that `dispersion` gives it.
def wave(amplitude, length, heading = 0, phase = 0, depth = inf, gravity = 9.81) {
  let k = 2*pi/length
  return [amplitude, k*cos(heading), k*sin(heading), dispersion(k, depth, gravity), phase]
}

# Half the height from trough to crest.
def wave_amplitude(w) = w[0]

# The wavenumbers along x and y.
def wave_vector(w) = [w[1], w[2]]

# The angular frequency.
def wave_frequency(w) = w[3]

# The phase at the point p.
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

def _chord(f, a, cells = 1) = shift(f, a, cells) - shift(f, a, -cells)

# Along a periodic axis a surface either closes, as a cylinder does, or is a tile that goes on by the axis's
# length. A tile's `place` jumps at the seam just as the coordinate does, and its offset from that does not.
def _tangent(place, a, along) {
  let offset = place - a*along
  let gap = _chord(a, a)
  let is_tile = min(gap) < 0 and max(abs(_chord(dot(offset, along), a))) < max(abs(_chord(dot(place, along), a)))/2
  # A derivative would interpolate a stored `place` across its jump, and whole shifts do not.
  let slope = (8*_chord(offset, a) - _chord(offset, a, 2))/(6*(if gap > 0 then gap else gap + a.max - a.min))
  return if is_tile then along + slope else diff(place, a)
}

# The unit normal of a surface that puts each point of such a grid at the 3-vector `place`.
def parametric_normal(place) {
  let tangents = [_tangent(place, a, [[1, 0, 0], [0, 1, 0]][a]) for a in axes]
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
