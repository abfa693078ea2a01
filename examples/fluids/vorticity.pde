# Kelvin and Helmholtz's instability, in vorticity and stream function. A layer between two opposite streams
# rolls up into a row of vortices, which then wind round each other in pairs.
# test with: --set n=96 --set frame=10 --to 30
param n = 320
param Re = 20000
param k = 0.4446     # the wave that grows fastest
param L = 8*pi/k     # four of those
grid x in -L/8..7*L/8 cells 2*n periodic, y in -L/4..L/4 cells n

# The stream is tanh(y). It has a faint ripple, and another twice as long, which makes the pairs.
field ω = -(1 + 1e-4*cos(k*x) + 2e-4*sin(k*x/2))/cosh(y)^2
field ψ
let vel = curl(ψ)

dt(ω) = -div(upwind(ω, vel)) + laplacian(ω)/Re
solve ψ: laplacian(ψ) = -ω
on boundary: ψ = 0
on boundary: ω = 0

integrate to 96 step 0.5*dx with ssprk3

let ripple = norm([integral(ψ*cos(k*x)), integral(ψ*sin(k*x))])
var before = 0
at 20: before = ripple
at 30 {
  let growth = log(ripple/before)/10
  print "the ripple grows at the rate {growth:.4f}"
  # Michalke (1964) found 0.1897. Viscosity and the ripples' finite size take off up to 1%.
  expect growth == 0.1897 within 0.002 + 0.03*dx^2
}

param frame = 1.5
every frame: draw vorticity = -ω to "vorticity.gif" with magma(range = 0..1)
draw vorticity = -ω to "vorticity.png" with magma(range = 0..1)

# Kelvin's theorem: the circulation stays that of the two streams.
expect integral(ω) == -2*L within 1e-5*L
