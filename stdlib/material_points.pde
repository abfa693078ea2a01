# The material point method, in its moving least squares form (Hu and others 2018). Particles carry the material: its
# place `pos`, velocity `vel`, velocity gradient `L` and elastic deformation gradient `F`. The grid's nodes find the forces.
import solids
import transfers

# ---- Materials. Each stress is Kirchhoff's: det(F) times Cauchy's ----

# The Kirchhoff stress of a jelly, from the fixed corotated energy.
def corotated_stress(F, mu, lambda) {
  let R, S = polar(F)
  return 2*mu*(F - R)*transpose(F) + lambda*(det(F) - 1)*det(F)*identity(sum(1 for row in F))
}

# How many times stiffer snow is, once it has been packed to that share of its volume (Stomakhin and others 2013).
def snow_hardening(plastic_volume, hardening = 10) = exp(hardening*(1 - plastic_volume))

# The Kirchhoff stress of snow, whose constants are mu and lambda when it is fresh.
def snow_stress(F, plastic_volume, mu, lambda, hardening = 10) =
  snow_hardening(plastic_volume, hardening)*corotated_stress(F, mu, lambda)

# Takes out of F the strain that snow cannot bear, and keeps count of the volume that goes with it.
def yield_snow(F, plastic_volume, compression = 0.025, stretch = 0.0075) {
  let flow = snow_flow(F, compression, stretch)
  F, plastic_volume = F*flow, plastic_volume/det(flow)
}

# ---- The parts of a step ----

def _zero() = [0 for a in axes]
def _inside(pos, margin) =
  [if a.periodic then pos[a] else clamp(pos[a], a.min + margin*a.spacing, a.max - margin*a.spacing) for a in axes]

# Within half a cell of a wall, a particle would need a node beyond it. It trades with the grid from half a cell in,
# where no weight is lost, and the velocity is linear from there to the wall.
def _anchor(pos) = _inside(pos, 1/2)

# The inverse of the weights' second moment.
def _sharpness() = diag([4/a.spacing^2 for a in axes])

# The velocity that the particles give to a field on the nodes, once their stress has acted for a step.
def grid_velocity(pos, vel, L, stress, density = 1, volume = 1) =
  apic_to_grid(vel, L - dt/density*stress*_sharpness(), _anchor(pos), density*volume)

def _rubbed(flow, outward, friction) {
  let approach = -dot(flow, outward)
  let sliding = flow + approach*outward
  let kept = if norm(sliding) > friction*approach then 1 - friction*approach/norm(sliding) else 0
  return if approach > 0 then kept*sliding else flow
}

# What is left of the nodes' velocity at an obstacle, whose distance is negative inside. The friction is Coulomb's.
def collide(flow, distance, friction = 0, velocity = _zero()) {
  let slope = grad(distance)
  let outward = if norm(slope) > 0 then slope/norm(slope) else _zero()
  return if distance <= 0 then velocity + _rubbed(flow - velocity, outward, friction) else flow
}

def _inward(a) = if a.periodic then 0 else (a < a.min + a.spacing/2) - (a > a.max - a.spacing/2)

# Takes from the nodes' velocity what would go through the grid's walls, and Coulomb's friction.
def collide_with_walls(flow, friction = 0) {
  for a in axes { flow = _rubbed(flow, _inward(a)*identity[a], friction) }
}

# Unlike `gather`, this does not scale the weights, so the missing nodes of an excluded region count as being at rest.
def _gathered(flow, anchor, term) =
  sum(term(g.flow, separation(g.position, anchor)) for g in near(nodes.position, anchor, spline_reach(), box = true))

def _share(flow, d) = spline_weight(d)*flow
def _moment(flow, d) = outer(_share(flow, d), d)

def _move(pos, vel, L, F, flow) {
  let anchor = _anchor(pos)
  vel, L = _gathered(flow, anchor, _share), _gathered(flow, anchor, _moment)*_sharpness()
  pos, F = _inside(pos + dt*(vel + L*(pos - anchor)), 0), F + dt*L*F
}

# Here 0*flow says whose points are meant.
def _is_on_the_nodes(flow) = max(cos(pi*(a - a.min)/a.spacing + 0*flow[a])^2 < 0.5 for a in axes) == 0

# Gives the particles the nodes' velocity, and moves and deforms them with it for a step.
def move_points(pos, vel, L, F, flow) {
  if t <= dt { expect _is_on_the_nodes(flow) }
  _move(pos, vel, L, F, flow)
}

# The modulus of a pressure wave along an axis, in the material as it is now deformed.
def _modulus(stress, F, a) = dot(local_diff(stress[a, a], F[a]), F[a]) - stress[a, a]

# Beyond this step, the shortest pressure waves grow. It follows from how the stress changes with F.
def longest_step(stress, F, density = 1) {
  let sharpest = max(_modulus(stress*identity, F, a)/a.spacing^2 for a in axes)/density
  # Here 0*F says whose points are meant.
  return 0.95/sqrt(max(max(sharpest + 0*F[0, 0], 0)))
}

# ---- A whole step ----

# Moves and deforms the particles for a step, between the grid's walls. The obstacle is a distance, negative inside.
# The density and the volume are each particle's at rest, and only the ratios of volumes matter.
def material_point_step(pos, vel, L, F, stress, density = 1, gravity = _zero(), friction = 0, obstacle = inf, volume = 1) {
  if steps % 16 == 1 {
    expect dt <= longest_step(stress, F, density)  # or else the step is unstable, and breaks the material up
  }
  field flow on nodes = grid_velocity(pos, vel, L, stress, density, volume) + dt*gravity
  flow = collide(flow, obstacle, friction)
  collide_with_walls(flow, friction)
  _move(pos, vel, L, F, flow)
}

# A step in which no pressure wave, carried along with its particles, goes further than 0.4 of a cell.
def stable_step(vel, mu, lambda, density = 1) =
  0.4*min(a.spacing for a in axes)/max(norm(vel) + sqrt((lambda + 2*mu)/density))
