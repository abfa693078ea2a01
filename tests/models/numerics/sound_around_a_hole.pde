# Sound that starts at rest can never hold more energy in its pressure than at first, whatever the region gives.
# never says: may grow
# says: 'hard_flow' may not converge
grid x in 0..1 cells 15 periodic, y in 0..1 cells 15 periodic
exclude hole where (x - 0.513)^2 + (y - 0.478)^2 < 0.0631
field soft = gaussian(); field soft_flow on faces
field hard = gaussian(); field hard_flow on faces
field held = gaussian(); field held_flow on faces
dt(soft) = -div(soft_flow); dt(soft_flow) = -grad(soft)
dt(hard) = -div(hard_flow); dt(hard_flow) = -grad(hard)
dt(held) = -div(held_flow); dt(held_flow) = -grad(held)
on hole { soft = 0; dn(hard) = 0; held_flow = [0, 0] }
var energy = integral([soft^2, hard^2, held^2])
var mass = integral([hard, held])
integrate to 100 step 0.002 with rk4
every 1 {
  expect integral([soft^2, hard^2, held^2]) <= energy
  expect integral([hard, held]) == mass within 1e-12
}
