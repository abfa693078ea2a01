# Taylor and Green's vortex: the Navier-Stokes equations in three dimensions. Eight smooth eddies stretch each
# other's vorticity into sheets, which roll up into tubes.
# test with: --set n=24 --to 1
param n = 80
param Re = 800
option order = 4
grid x in 0..2*pi cells n periodic, y in 0..2*pi cells n periodic, z in 0..2*pi cells n periodic

field vel on faces = [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]
field p
dt(vel) = -div(outer(vel, vel)) - grad(p) + laplacian(vel)/Re
solve p: div(vel) = 0

integrate to 8 step 0.8*dx with rk4

let vorticity = curl(vel)
let enstrophy = mean(dot(vorticity, vorticity))/2
var first = 0
at start {
  first = enstrophy
  expect p == (cos(2*x) + cos(2*y))*(cos(2*z) + 2)/16 within dx^4
}
at 1 {
  print "the enstrophy has grown {enstrophy/first:.4f} times"
  # Taylor and Green's series (1937). The terms that are left out come to less than 0.001.
  expect enstrophy/first == 1 - 6*t/Re + 5/48*t^2 - 5/3*t^3/Re + 25/3168*t^4 within 0.001 + dx^4
}

let spin = norm(vorticity)
draw spin to "vorticity_3d.png" with inferno(range = 2..12), volume, title = "the strength of the vorticity"
