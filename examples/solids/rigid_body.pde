# A book thrown with a spin about its middle axis flips over, again and again, though nothing twists it.
# test with: --set frame=2 --to 5
import solids
param mass = 1
param sides = [3, 2, 0.6]
param spin = [0, 6, 0.1]   # at the start; the nudge about the third axis is what grows
param gravity = [0, 0, -9.8]
param frame = 0.08
let inertia = box_inertia(mass, sides)

var centre = [0, 0, 0]
var momentum = mass*[1, 0, 50]
var q = [1, 0, 0, 0]
var L = inertia*spin
let omega = angular_velocity(q, L, inertia)
dt(centre) = momentum/mass
dt(momentum) = mass*gravity
dt(q) = quaternion_rate(q, omega)
dt(L) = 0
integrate to 10 with dopri5(tolerance = 1e-11, absolute = 1e-12)

# The angular velocity about the body's own axes.
let own = transpose(rotation_matrix(q))*omega
let long = own[0]
let middle = own[1]
let short = own[2]
every 0.02: draw long, middle, short to "rigid_body.png" with labels = ["t", "spin"], title = "A tumbling book"

# The grid serves only to draw the book, as its centre of mass sees it.
grid x in -2..2 cells 40, y in -2..2 cells 40, z in -2..2 cells 40
let book = box_distance(transpose(rotation_matrix(q))*position, [0, 0, 0], sides)
every frame: draw book to "rigid_body.gif" with surface, title = "t = {t:.2f}"

let energy = dot(spin, inertia*spin)/2
every 1 {
  expect dot(omega, L)/2 == energy within 1e-7
  expect norm(inertia*own) == norm(inertia*spin) within 1e-9
  expect centre == [t, 0, 50*t] + gravity*t^2/2 within 1e-9
}

# Euler's equations give the middle spin as Jacobi's sn, which passes 0 at odd multiples of the elliptic integral K.
let I = diag(inertia)
let excess = dot(inertia*spin, inertia*spin) - 2*energy*I[0]
let rate = sqrt((I[2] - I[1])*excess/(I[0]*I[1]*I[2]))
let m = (I[1] - I[0])*I[1]*spin[1]^2/excess
let K = pi/2*mean(1/sqrt(1 - m*sin((k - 0.5)*pi/400)^2) for k in 1..200)

var flips = 0
def flip() {
  flips += 1
  print "flip {flips} at t = {t:.5f}"
  expect t == (2*flips - 1)*K/rate within 1e-5
}
when middle < 0: flip()
when middle > 0 and flips > 0: flip()
expect flips == round(t*rate/(2*K))
