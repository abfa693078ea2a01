# Transport by a velocity. Every model has these without an import.

# ---- Schemes ----
#
# A scheme gives the value on a face from the five cells w around it, listed with the wind: w[2] is just
# upwind of the face. The difference of two such values across a cell has the scheme's order.

# The mean of the two nearest cells: second order, with no damping.
def centered(w) = (w[2] + w[3])/2

# The upwind cell's value: first order. It smears, but makes no new extremes.
def upwind1(w) = w[2]

# A parabola through two cells upwind and one downwind: third order, with a little damping.
def upwind3(w) = w[2] + (2*(w[3] - w[2]) + (w[2] - w[1]))/6

# Jiang and Shu's three parabolas (1996), with the weights of Borges, Carmona, Costa and Don (2008), which
# keep the order at smooth extremes. The guard against 0/0 goes with the size of w, so units do not matter.
def weno5(w) {
  let a = w[1] - w[0]
  let b = w[2] - w[1]
  let c = w[3] - w[2]
  let d = w[4] - w[3]
  let rough0 = 13/3*(b - a)^2 + (3*b - a)^2
  let rough1 = 13/3*(c - b)^2 + (b + c)^2
  let rough2 = 13/3*(d - c)^2 + (3*c - d)^2
  let guard = 1e-12*(w[2]^2 + rough0 + rough2) + 1e-36
  let gap = abs(rough0 - rough2)
  let weight0 = 1 + (gap/(rough0 + guard))^2
  let weight1 = 6 + 6*(gap/(rough1 + guard))^2
  let weight2 = 3 + 3*(gap/(rough2 + guard))^2
  let change = weight0*(5*b - 2*a) + weight1*(b + 2*c) + weight2*(4*c - d)
  return w[2] + change/(6*(weight0 + weight1 + weight2))
}

# ---- Operators ----

# The cells around a face along axis a, for a wind toward larger a (side 1) or smaller (side -1).
def _around(f, a, side) = [shift(f, a, side*(k - 1/2)) for k in -2..2]

def _on_face(f, a, side, scheme) = numerical_flux(scheme(_around(f, a, side)), like = f)

def _slope(f, a, wind, scheme) =
  if scheme == centered then diff(f, a)
  else if wind > 0 then diff(_on_face(f, a, 1, scheme), a)
  else diff(_on_face(f, a, -1, scheme), a)

# v·∇f, taken from the side that the wind comes from.
def advect(f, v, scheme = upwind3) {
  let wind = components(v)
  let curving = turning(f, wind)
  let straight = [sum(wind[a]/scale_factor(a)*_slope(part, a, wind[a], scheme) for a in axes)
                  for part in components(f)]
  return reshape(straight, like = f) + curving
}

def _carried(f, a, wind, scheme) =
  if scheme == centered then f
  else if wind > 0 then _on_face(f, a, 1, scheme)
  else _on_face(f, a, -1, scheme)

# The flux of f that v carries, with a row for each component of f. div(upwind(f, v)) keeps the total.
def upwind(f, v, scheme = upwind3) {
  let wind = components(v)
  let rows = [[wind[a]*_carried(part, a, wind[a], scheme) for a in axes] for part in components(f)]
  return reshape(rows, like = grad(f))
}

# Local Lax-Friedrichs: half of the flux, with enough of q to make it a wind, goes each way.
# At exactly the wave's speed one half is flat, which weno5 takes for roughness: a margin keeps its order.
def _split(F, q, speed, a, scheme) {
  let margin = if scheme == weno5 then 1.1 else 1
  let fastest = margin*max(shift(speed, a, -1/2), shift(speed, a, 1/2))
  let forward = scheme(_around(F, a, 1) + fastest*_around(q, a, 1))
  let backward = scheme(_around(F, a, -1) - fastest*_around(q, a, -1))
  return (forward + backward)/2
}

def _flux(F, q, speed, scheme) = numerical_flux(_split(F, q, speed, a, scheme) for a in axes, like = F)

# The flux F of a conserved q whose waves are no faster than speed, as in dt(q) = -dx(flux(F, q, speed)).
# The derivative around it says along which axis.
def flux(F, q, speed, scheme = weno5) {
  let pairs = transpose([components(F), components(q)])
  return reshape([_flux(pair[0], pair[1], abs(speed), scheme) for pair in pairs], like = q)
}
