# A pendulum's rod in two ways, released level. A multiplier finds whatever tension keeps the length. A stiff
# spring comes near that, at the price of a fast vibration, which limits the step.
import solids
param stiffness = 100
param gravity = [0, -1]

var rigid = [1, 0]
var tension = 0
dtt(rigid) = gravity - tension*rigid
solve tension: dot(rigid, rigid) = 1

var springy = [1, 0]
let stored = spring_energy([0, 0], springy, 1, stiffness)
dtt(springy) = gravity - diff(stored, springy)

# A swing of a quarter turn each way takes 4 K(1/2), which has a closed form.
param period = gamma(1/4)^2/sqrt(pi)
integrate to period step 1e-3 with verlet

let multiplier = tension
let spring = stiffness*(norm(springy) - 1)
every 0.02: draw multiplier, spring to "rod.png" with labels = ["t", "tension"], title = "A rod by a multiplier, and by a spring"
every 0.5: save rigid, springy, multiplier, spring to "rod.csv"

every 0.5 {
  expect norm(rigid) == 1 within 1e-9
  # The weight along the rod, and twice as much again for the turning.
  expect tension == -3*rigid.y within 1e-4
  expect dot(dt(springy), dt(springy))/2 + stored - dot(gravity, springy) == 0 within 1e-6
  # The spring pulls as the rod would, but for a vibration that fades as it stiffens.
  expect spring == -3*springy.y/norm(springy) within 15/stiffness
}
expect rigid == [1, 0] within 1e-8
