# Convection on Yanagita and Kaneko's lattice (1993), with unit cells and steps: a point that is warmer than those
# beside it is pushed up. The floor is first a little too cool for rolls, then just warm enough, and then hot.
# test with: --set n=16 --to 512
import fluids
param n = 64
param c = 3        # buoyancy
param ν = 0.2      # viscosity
param κ = 0.1      # conduction
param hot = 12     # the last floor, as a multiple of that at which rolls set in
grid x in 0..3*n cells 3*n periodic, y in 0..n cells n

# Linear theory gives the floor at which two pairs of rolls set in between slippery plates.
param k = 4*pi/(3*n)
param across = (2*sin(k/2))^2
param along = (2*sin(pi/(2*n)))^2
param onset = 2*ν*κ*n*(across + along)^3/(c*across^2)

# The temperature, as a share of the floor's.
field T = 1 - y/n + 1e-3*sin(pi*y/n)*cos(k*x)
field vel on faces = [0, 0]
var floor = 0.95*onset
on boundary { T = 1 - y/n; vel.y = 0; dn(vel.x) = 0 }

step {
  vel.y += c/2*floor*(2*T - shift(T, x, -1) - shift(T, x, 1))
  vel += ν*laplacian(vel)
  project vel: div(vel) = 0
  T += κ*laplacian(T)
  T, vel = semi_lagrangian(T, vel), semi_lagrangian(vel, vel)
}
integrate to 3*n^2 step 1

# Each floor gets half of its time to settle, and the other half shows whether the rolls grow.
let rolls = sqrt(mean(dot(vel, vel)))
var before = 0
every n^2/2 {
  if steps == n^2 {
    print "5% under the onset, the rolls change by a factor of {rolls/before:.4f}"
    expect rolls < before
    floor = 1.05*onset
  } else if steps == 2*n^2 {
    print "5% over it, by {rolls/before:.4f}"
    expect rolls > before
    floor = hot*onset
    T += 1e-3*gaussian()
  }
  before = rolls
}

every n^2/64: if floor > 2*onset { draw T to "convection_lattice.gif" with coolwarm(range = 0..1) }
draw T to "convection_lattice.png" with coolwarm(range = 0..1)
