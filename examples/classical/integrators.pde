# One spring, q'' = -q, by five methods at the same coarse step. Each state is [position, velocity].
param h = 0.1

def rate(s) = [s[1], -s[0]]
def kick(s, time) = s + time*[0, -s[0]]
def drift(s, time) = s + time*[s[1], 0]
def energy(s) = (s[0]^2 + s[1]^2)/2

# A model has one integrator, so the other four are written out.
var by_rk4 = [1, 0]
dt(by_rk4) = rate(by_rk4)
integrate to 12 step h with rk4

var by_euler = [1, 0]
var by_backward = [1, 0]
var by_symplectic = [1, 0]
var by_verlet = [1, 0]
step {
  by_euler += h*rate(by_euler)
  let old = by_backward
  solve by_backward: by_backward = old + h*rate(by_backward)
  by_symplectic = drift(kick(by_symplectic, h), h)
  by_verlet = kick(drift(kick(by_verlet, h/2), h), h/2)   # also known as leapfrog
}

let Euler = energy(by_euler)
let backward = energy(by_backward)
let symplectic = energy(by_symplectic)
let Verlet = energy(by_verlet)
let RK4 = energy(by_rk4)
every h: draw Euler, backward, symplectic, Verlet, RK4 to "energies.png"
every 1: save Euler, backward, symplectic, Verlet, RK4 to "energies.csv"

every 1 {
  # Each step of Euler's method adds energy, backward Euler takes as much away, and RK4 loses a trace of it.
  expect Euler == (1 + h^2)^steps/2 within 1e-12
  expect backward == (1 + h^2)^-steps/2 within 1e-12
  expect RK4 == (1 - h^6/72 + h^8/576)^steps/2 within 1e-12
  # A symplectic method keeps a slightly different energy exactly, and so never drifts.
  expect symplectic - h/2*by_symplectic[0]*by_symplectic[1] == 1/2 within 1e-12
  expect Verlet - h^2/8*by_verlet[0]^2 == 1/2 - h^2/8 within 1e-12
}
