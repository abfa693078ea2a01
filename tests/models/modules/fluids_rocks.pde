# Still water stays still, under the pressure g*depth, over a sunken rock and round one that breaks the surface.
import fluids
grid x in 0..1 cells 32, y in 0..1 cells 32
exclude rocks where norm(position - [0.3, 0.3]) < 0.1 or norm(position - [0.67, 0.57]) < 0.12
field φ = y - 0.61
field vel on faces = [0, 0]
field p
on boundary { vel = [0, 0]; dn(p) = 0; dn(φ) = 0 }

step {
  vel += dt*[0, -9.81]
  project_liquid(vel, p, φ)
  extend_velocity(vel, φ)
}
integrate to 0.03 step 0.01
expect (φ < 0)*norm(vel) == 0 within 1e-7
expect (φ < 0)*div(vel) == 0 within 1e-6
expect p == 9.81*max(0, -φ) within 1e-6
