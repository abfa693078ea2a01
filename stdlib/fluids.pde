# Fluids on a grid, for a `step` block: transport along paths, forces, level sets and moist air.

def _dimensions() = sum(1 for a in axes)

# The true length between two shifts along an axis. Across a periodic seam the coordinate starts again.
def _length(a, from, until) {
  let gap = shift(a, a, until) - shift(a, a, from)
  return scale_factor(a)*(if gap > 0 then gap else gap + a.max - a.min)
}

def _width(a) = _length(a, -1/2, 1/2)

# The shortest side of the cell.
def cell_size() = min(_width(a) for a in axes)

# Keeps 0/0 out of a quotient, in single precision too.
def _guarded(size) = size + 1e-30

# ---- Transport ----

# The rate at which each coordinate changes along a path.
def _pace(vel) = [components(vel)[a]/scale_factor(a) for a in axes]

def _trace(pace, here, span, order) =
  position - span*(if order == 1 then here else sample(pace, position - span/2*here, linear))

# Where the fluid that is here was, `span` ago: along a straight line, or at order 2 by the midpoint rule.
def departure(vel, span = dt, order = 1) = _trace(_pace(vel), _pace(vel), span, order)

# Stam's transport (1999): f takes the value that it had where the fluid came from. Any step is stable.
def semi_lagrangian(f, vel, span = dt, order = 1) =
  sample(f, departure(vel, span, order), linear) - span*turning(f, components(vel))

def _neighbours(f) = [shift(f, a, k) for a in axes for k in [-1, 1]]

def _maccormack(f, vel, span, order) {
  let origin = departure(vel, span, order)
  let forward = sample(f, origin, linear)
  # The way back must start from the points of f, or a field on faces would be blurred through the cells.
  # A sample at `position` has no points of its own, so 0*f decides where this is stored.
  let pace = _pace(vel)
  let stored = sample(f, _trace(pace, sample(pace, position, linear), span, order), linear) + 0*f
  let back = sample(stored, departure(vel, -span, order), linear)
  # These bounds vary continuously with the path, so rounding cannot tip a symmetric flow to one side.
  let least = sample(min(f, min(g for g in _neighbours(f))), origin, linear)
  let most = sample(max(f, max(g for g in _neighbours(f))), origin, linear)
  # A neighbour beyond a wall may lie outside the range of f, and what a wall lets in may too.
  let low = min(forward, max(least, min(f)))
  let high = max(forward, min(most, max(f)))
  return clamp(forward + (f - back)/2, low, high)
}

# Carrying f forward and back again shows twice the error of one trip, and half of that is taken off
# (Selle, Fedkiw, Kim, Liu and Rossignac, 2008). The result stays among the values that it came from.
def maccormack(f, vel, span = dt, order = 1) =
  reshape([_maccormack(part, vel, span, order) for part in components(f)], like = f)
    - span*turning(f, components(vel))

# ---- Forces, for each unit of mass ----

# The unit vector along the last axis.
def upward() = [if k == _dimensions() then 1 else 0 for k in 1.._dimensions()]

# Boussinesq's: a fluid that is warmer than its surroundings by `excess` is lighter by expansion*excess.
def buoyancy(excess, expansion = 1, gravity = -9.81*upward()) = -expansion*excess*gravity

# Heat lifts smoke, and its soot weighs it down.
def smoke_buoyancy(soot, heat, weight = 1, lift = 1, up = upward()) = (lift*heat - weight*soot)*up

# Spins each eddy up about its centre, to give back what transport smooths away (Fedkiw, Stam and Jensen,
# 2001). It fades where the vorticity is level, since rounding alone would choose a direction there.
def confinement(vel, strength = 1) {
  let spin = from_cells(curl(vel), order = 2)
  let size = from_cells(norm(components(spin)), order = 2)
  # With two axes, the curls give grad(size) × the third direction, whichever way that points.
  let push = if _dimensions() == 2 then spin*(curl(size) - size*curl(1)) else cross(grad(size), spin)
  let steepness = _guarded(norm(grad(size)) + size/(1000*cell_size()))
  return from_cells(strength*cell_size()*push/steepness, order = 2)
}

# ---- Level sets ----
#
# A shape is its signed distance φ, below 0 inside. min(a, b) joins two, and max(a, -b) cuts b out of a.

# The level set of a disc or a ball.
def ball(centre, radius) = norm(position - centre) - radius

# The level set of a box between two opposite corners.
def box(low, high) {
  let beyond = max(low - position, position - high)
  return norm(max(beyond, 0*beyond)) + min(0, max(c for c in beyond))
}

# The level set of all that lies behind a plane through `point`.
def half_space(point, outward) = dot(position - point, outward)/norm(outward)

# 1 inside and 0 outside, with a smooth step between that reaches `width` to each side.
def inside(φ, width = 1.5*cell_size()) {
  let s = clamp(φ/width, -1, 1)
  return clamp((1 - s - sin(pi*s)/pi)/2, 0, 1)
}

# The outward unit normal of a level set.
def surface_normal(φ) = grad(φ)/_guarded(norm(grad(φ)))

# The sum of the principal curvatures: 1/r for a disc, 2/r for a ball.
def curvature(φ) = div(surface_normal(φ))

# How fast φ rises toward a neighbour, behind (side -1) or ahead (side 1).
def _slope(φ, a, side) = (shift(φ, a, side) - φ)/_length(a, min(side, 0), max(side, 0))

def _bend(φ, a) = (_slope(φ, a, -1) + _slope(φ, a, 1))/_width(a)

# The same at the point itself, to order 2. The gentler of two bends is taken off, so that no kink is crossed.
def _fine_slope(φ, a, side) {
  let here = _bend(φ, a)
  let there = shift(here, a, side)
  let bend = clamp(here, min(there, 0), max(there, 0))
  return _slope(φ, a, side) - bend*_length(a, min(side, 0), max(side, 0))/2
}

# Makes φ a distance again, to about `cells` from the surface. Points beside the surface are only scaled, which
# holds it in place (Russo and Smereka, 2000); from them the distance spreads by Godunov's upwind rule.
def redistance(φ, cells = 4) {
  let side = sign(φ)
  let is_beside = min(side*g for g in _neighbours(φ)) <= 0
  # In a thin sheet the centred slope vanishes, and half the one-sided slope takes over.
  let steepest = max(abs(_slope(φ, a, k)) for a in axes for k in [-1, 1])
  φ = φ/_guarded(max(norm(grad(φ)), steepest/2)) where is_beside
  repeat ceil(cells*_dimensions()) {
    let slope = norm([max(0, -side*_fine_slope(φ, a, -1), -side*_fine_slope(φ, a, 1)) for a in axes])
    # No such point is within half a cell of the surface, and a rough φ must not be thrown across it.
    let least = min(abs(φ), cell_size()/2)
    φ = side*max(abs(φ) + cell_size()/_dimensions()*(1 - slope), least) where not is_beside
  }
}

# The mean of the neighbours that lie nearer to the liquid, weighted so that f is constant along the normal.
def _from_nearer(f, φ) {
  let weights = [max(0, -_slope(φ, a, k))/_width(a) for a in axes for k in [-1, 1]]
  let total = sum(w for w in weights)
  return f + dot(weights, _neighbours(f) - [f for w in weights])/_guarded(total)
}

# Copies f from inside the shape outward along the normals, a cell in each round.
def extend(f, φ, cells = 4) {
  repeat cells {
    f = reshape([_from_nearer(part, φ) for part in components(f)], like = f) where φ > 0
  }
}

def _is_dry(φ, a) = min(shift(φ, a, -1/2), shift(φ, a, 1/2)) >= 0

# The same for a liquid's velocity on faces. Every face of a wet cell keeps its value, so the volume is kept too.
def extend_velocity(vel, φ, cells = 4) {
  repeat cells { vel = [if _is_dry(φ, a) then _from_nearer(vel[a], φ) else vel[a] for a in axes] }
}

def _wet_slope(p, φ, a) {
  let before = shift(φ, a, -1/2)
  let after = shift(φ, a, 1/2)
  let share = (max(0, -before) + max(0, -after))/_guarded(abs(before) + abs(after))
  # A derivative, unlike a shift, meets the condition of p on each face of an excluded region.
  return (min(before, after) < 0)*diff(p, a)/(scale_factor(a)*max(share, 1e-3))
}

# grad(p) on faces, for a p that is 0 in dry cells and reaches that on the surface itself: the ghost fluid
# method of Gibou, Fedkiw, Cheng and Kang (2002). It is 0 between dry cells.
def liquid_gradient(p, φ) = [_wet_slope(p, φ, a) for a in axes]

# Finds the pressure over density, p, that keeps the volume of a liquid with a free surface, and applies it.
def project_liquid(vel, p, φ, span = dt, tolerance = 1e-8) {
  solve p with multigrid(tolerance = tolerance) {
    (if φ < 0 then div(vel/span - liquid_gradient(p, φ)) else p/cell_size()^2) = 0
  }
  vel -= span*liquid_gradient(p, φ)
}

# ---- Moist air ----
#
# In kelvins, pascals, metres, and kilograms of water for each kilogram of air.

def _gravity() = 9.81
def _latent_heat() = 2.501e6
def _heat_capacity() = 1005
def _kappa() = 0.286

# Temperature over potential temperature.
def exner(p) = (p/1e5)^_kappa()

# The pressure at a height in still air of one potential temperature.
def adiabatic_pressure(height, θ, ground = 1e5) =
  1e5*(exner(ground) - _gravity()*height/(_heat_capacity()*θ))^(1/_kappa())

# The most vapour that air can hold.
def saturation(T, p) = 380.16/p*exp(17.67*(T - 273.15)/(T - 29.65))

# The temperature at which dry air would be as light.
def virtual_temperature(T, vapour) = T*(1 + 0.61*vapour)

# Upward, against surroundings whose virtual potential temperature is `ambient`.
def moist_buoyancy(θ, vapour, water, ambient) =
  _gravity()*(virtual_temperature(θ, vapour)/ambient - 1 - water)*upward()

# The water that must condense to leave the air just saturated; below 0, what evaporates. Its latent heat raises
# the saturation too, and in warm air taking the whole excess would overshoot, so this is a Newton step.
def condensation(θ, vapour, water, p) {
  let T = θ*exner(p)
  let most = saturation(T, p)
  let feedback = _latent_heat()/_heat_capacity()*most*17.67*243.5/(T - 29.65)^2
  return max((vapour - most)/(1 + feedback), -water)
}

# Turns what must condense from vapour into water, and warms the air by its latent heat.
def condense(θ, vapour, water, p) {
  let amount = condensation(θ, vapour, water, p)
  θ, vapour, water = θ + _latent_heat()*amount/(_heat_capacity()*exner(p)), vapour - amount, water + amount
}
