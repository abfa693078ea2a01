# Weights and kernels for particles, and transfers between particles and a grid.
# Throughout, `pos` is where the particles are, and `d` an offset between two points.

def _count(v) = sum(1 for c in components(v))
def _spacings() = [a.spacing for a in axes]
def _square(v) = dot(components(v), components(v))

# Nothing is near a point with no weight, and there a mean is 0.
def _over(total) = if total > 0 then 1/total else 0

# ---- B-splines ----

def _linear(s) = max(1 - s, 0)
def _quadratic(s) = if s < 0.5 then 0.75 - s^2 else 0.5*max(1.5 - s, 0)^2
def _cubic(s) = if s < 1 then 2/3 + s^2*(0.5*s - 1) else (1/6)*max(2 - s, 0)^3

def _quadratic_slope(s) = if s < 0.5 then -2*s else min(s - 1.5, 0)
def _cubic_slope(s) = if s < 1 then s*(1.5*s - 2) else -0.5*max(2 - s, 0)^2

# The B-spline of degree 1, 2 or 3, at r cells from its middle.
def bspline(r, degree = 2) = [_linear(abs(r)), _quadratic(abs(r)), _cubic(abs(r))][degree - 1]

# Its derivative. At the corners of degree 1, it is the mean of both sides.
def bspline_slope(r, degree = 2) {
  let s = abs(r)
  return sign(r)*[(sign(s - 1) - 1)/2, _quadratic_slope(s), _cubic_slope(s)][degree - 1]
}

# Half the side of a box that holds all the points with a weight.
def spline_reach(degree = 2) = (degree + 1)/2*max(h for h in _spacings())

def _cells(d, a) = components(d)[a]*(1/a.spacing)

# The product of a B-spline for each of the grid's axes.
def spline_weight(d, degree = 2) = product(bspline(_cells(d, a), degree) for a in axes)

# Its gradient by d.
def spline_gradient(d, degree = 2) {
  let r = [_cells(d, a) for a in axes]
  let last = _count(r) - 1
  return [(1/_spacings()[i])*product(if j == i then bspline_slope(r[j], degree) else bspline(r[j], degree) for j in 0..last) for i in 0..last]
}

# ---- Kernels of smoothed particle hydrodynamics ----
#
# Each is 0 from the radius h on, and has the integral 1 in as many dimensions as d has.

def _scale(d, h, constants) = constants[_count(d) - 1]*(1/h)^_count(d)
def _fraction(d, h) = norm(components(d))*(1/h)
def _rest(d, h) = max(1 - _fraction(d, h), 0)

def _cubic_scale(d, h) = _scale(d, h, [2, 60/(7*pi), 12/pi])

# Monaghan and Lattanzio's cubic spline. Their smoothing length is h/2.
def cubic_kernel(d, h) = _cubic_scale(d, h)*_cubic(2*_fraction(d, h))

# Its gradient by d.
def cubic_kernel_gradient(d, h) {
  let s = 2*_fraction(d, h)
  return _cubic_scale(d, h)*4/h^2*(if s < 1 then 1.5*s - 2 else -0.5*max(2 - s, 0)^2/s)*d
}

def _wendland_scale(d, h) = _scale(d, h, [3/2, 7/pi, 21/(2*pi)])

# Wendland's (1 - q)^4 (1 + 4q), under which particles do not clump in pairs.
def wendland_kernel(d, h) = _wendland_scale(d, h)*_rest(d, h)^4*(1 + 4*_fraction(d, h))

# Its gradient by d.
def wendland_kernel_gradient(d, h) = -20/h^2*_wendland_scale(d, h)*_rest(d, h)^3*d

def _poly6_scale(d, h) = _scale(d, h, [35/32, 4/pi, 315/(64*pi)])
def _poly6_rest(d, h) = max(1 - _square(d)*(1/h^2), 0)

# Müller, Charypar and Gross's (1 - q²)³, which needs no root.
def poly6_kernel(d, h) = _poly6_scale(d, h)*_poly6_rest(d, h)^3

# Its gradient by d.
def poly6_kernel_gradient(d, h) = -6/h^2*_poly6_scale(d, h)*_poly6_rest(d, h)^2*d

def _spiky_scale(d, h) = _scale(d, h, [2, 10/pi, 15/pi])

# Desbrun and Gascuel's (1 - q)³, which still pushes when two particles nearly meet.
def spiky_kernel(d, h) = _spiky_scale(d, h)*_rest(d, h)^3

# Its gradient by d, and 0 at the tip.
def spiky_kernel_gradient(d, h) = -3/h^2*_spiky_scale(d, h)*_rest(d, h)^2*_over(_fraction(d, h))*d

# ---- From particles to the grid ----
#
# The result is on the points of the field that it is given to: cells, nodes or faces.

def _offset(pos, point) = components(separation(pos, point))

# The weight of this point's mirror image in a wall. A point on the wall is its own image.
def _mirrored(place, a, wall, degree) =
  if abs(a - wall) < a.spacing/4 then 0 else bspline((place + a - 2*wall)*(1/a.spacing), degree)

def _folded(pos, a, degree) {
  let place = components(pos)[a]
  let images = _mirrored(place, a, a.min, degree) + _mirrored(place, a, a.max, degree)
  return bspline(_cells(_offset(pos, position), a), degree) + (if a.periodic then 0 else images)
}

# Shares each particle's amount among the points round it. What would fall beyond a wall is mirrored back.
def deposit(amount, pos, degree = 2) =
  sum(product(_folded(p.pos, a, degree) for a in axes)*p.amount for p in near(pos, position, spline_reach(degree), box = true))

def _weight_here(pos, degree) = spline_weight(_offset(pos, position), degree)

# The mass that the transfers below give to each point. Unlike `deposit`, it leaves out what falls beyond a wall.
def grid_mass(mass, pos, degree = 2) =
  sum(_weight_here(p.pos, degree)*p.mass for p in near(pos, position, spline_reach(degree), box = true))

# Particle in cell: the mean of the particles' values by weight and mass, or 0 where there is none.
def pic_to_grid(value, pos, mass = 1, degree = 2) {
  let carried = mass*value
  let total = sum(_weight_here(p.pos, degree)*p.carried for p in near(pos, position, spline_reach(degree), box = true))
  return total*_over(grid_mass(mass, pos, degree))
}

def _along(slope, d) = if _count(slope) == _count(d) then dot(components(slope), d) else slope*d

# Affine particle in cell (Jiang and others, 2015): the same, where each value has a slope round its particle.
def apic_to_grid(value, slope, pos, mass = 1, degree = 2) {
  let carried = mass*value
  let tilt = mass*slope
  let total = sum(_weight_here(p.pos, degree)*(p.carried - reshape(components(_along(p.tilt, _offset(p.pos, position))), like = value))
                  for p in near(pos, position, spline_reach(degree), box = true))
  return total*_over(grid_mass(mass, pos, degree))
}

# ---- From the grid to particles ----
#
# Beside a wall or an excluded region some points are missing, and the weights of the others are scaled to add up to 1.
# Counting them as 0 would drain any field there, whatever its conditions.

def _weight_at(pos, point, degree) = spline_weight(_offset(pos, point), degree)

# Here 0*g.f says whose points are meant.
def _share(f, pos, degree) =
  _over(sum(_weight_at(pos, g.position, degree) + 0*g.f for g in near(position, pos, spline_reach(degree), box = true)))

def _gather(f, pos, degree) =
  _share(f, pos, degree)*sum(_weight_at(pos, g.position, degree)*g.f for g in near(position, pos, spline_reach(degree), box = true))

# A grid's field at each particle, which is PIC's way back.
def gather(f, pos, degree = 2) = reshape([_gather(part, pos, degree) for part in components(f)], like = f)

# Taking off the mean keeps a constant from having a slope beside a wall.
def _moment(f, pos, degree, lever) {
  let of_field = sum(g.f*lever(_offset(pos, g.position), degree) for g in near(position, pos, spline_reach(degree), box = true))
  let of_one = sum((1 + 0*g.f)*lever(_offset(pos, g.position), degree) for g in near(position, pos, spline_reach(degree), box = true))
  return _share(f, pos, degree)*(of_field - _gather(f, pos, degree)*of_one)
}

def _moments(f, pos, degree, lever) {
  # On a line of points the linear spline has a corner, and rounding would choose a side for each point apart.
  let place = if degree == 1 then pos + 1e-9*reshape(_spacings(), like = pos) else pos
  let rows = [_moment(part, place, degree, lever) for part in components(f)]
  return if _count(f) == 1 then rows[0] else rows
}

# The gradient of `gather` by the particle's place: a vector for a number, and a matrix for a vector.
def gather_gradient(f, pos, degree = 2) = _moments(f, pos, degree, spline_gradient)

def _affine_lever(d, degree) =
  if degree == 1 then spline_gradient(d, 1) else spline_weight(d, degree)*[-12/(degree + 1)/a.spacing^2*d[a] for a in axes]

# The slope that APIC carries: that of the affine field which best fits f round each particle.
def gather_affine(f, pos, degree = 2) = _moments(f, pos, degree, _affine_lever)

# Fluid implicit particle (Brackbill and Ruppel, 1986): each value gains what the grid gained, from `old` to `new`.
# A blend below 1 mixes in PIC, which damps noise.
def flip(value, new, old, pos, blend = 1, degree = 2) =
  blend*value + gather(new - blend*old, pos, degree)

# ---- Liquids of particles alone ----

# The amount for each unit of volume round each particle, by Wendland's kernel. Of the mass, that is the density.
def sph_density(amount, pos, h) = sum(p.amount*wendland_kernel(separation(pos, p.pos), h) for p in near(pos, pos, h))

def _crowding_slope(pos, other, h) = wendland_kernel_gradient(separation(pos, other), h)

# The share of the kernel that lies behind a wall at this distance: exact in 1D, and within 0.01 in 2D and 3D.
def _behind(gap, h) = (1 - clamp(gap/h, 0, 1))^5*(0.5 + clamp(gap/h, 0, 1))
def _behind_slope(gap, h) = -wendland_kernel(clamp(gap, 0, h), h)

def _everywhere(pos) = [[side*inf for c in components(pos)] for side in [-1, 1]]

# One sweep of position-based fluids (Macklin and Müller, 2013): particles part where their volumes overfill the
# room round one that is liquid. All beyond the box, from its lowest corner to its highest, counts as full.
def project_density(pos, volume, h, mass = 1, is_liquid = 1, box = _everywhere(pos)) {
  let below = components(pos) - box[0]
  let above = box[1] - components(pos)
  let walls = sum(_behind(gap, h) for gap in below) + sum(_behind(gap, h) for gap in above)
  let wall_slope = reshape([_behind_slope(gap, h) for gap in below] - [_behind_slope(gap, h) for gap in above], like = pos)
  let excess = max(sph_density(volume, pos, h) + walls - 1, 0)
  let own = sum(p.volume*_crowding_slope(pos, p.pos, h) for p in near(pos, pos, h)) + wall_slope
  let others = sum(p.volume^2/p.mass*_square(_crowding_slope(pos, p.pos, h)) for p in near(pos, pos, h))
  # All constraints act at once, and whole moves would overshoot.
  let pressure = if is_liquid then excess/2*_over(_square(own)/mass + others) else 0
  let push = sum((pressure*p.volume + p.pressure*volume)*_crowding_slope(pos, p.pos, h) for p in near(pos, pos, h))
  pos -= (push + pressure*wall_slope)/mass
}
