# Stable fluids in a closed box. The settings add vorticity confinement, and a ball that the smoke must pass.
import fluids
param n = 128
param count = 40
param swirl = 0
param post = 0
grid x in 0..1 cells n, y in 0..1 cells n, z in 0..1 cells n

let solid = norm(position - [0.5, 0.5, 0.55]) < post
field vel on faces = [0, 0, 0]
field smoke = exp(-100*dot(position - [0.45, 0.45, 0.3], position - [0.45, 0.45, 0.3]))
on boundary { vel = [0, 0, 0]; dn(smoke) = 0 }

step {
  smoke, vel = semi_lagrangian(smoke, vel), semi_lagrangian(vel, vel)
  vel += dt*4*smoke*upward()
  if swirl > 0 { vel += dt*confinement(vel, swirl) }
  if post > 0 {
    vel = 0*vel where solid
    project vel with multigrid(weight = 1 + 1e4*solid): div(vel) = 0
  } else {
    project vel: div(vel) = 0
  }
}

integrate to count/100 step 1/100
print "{mean(z*smoke)/mean(smoke):.15g}"
expect div(vel) == 0 within 1e-6
