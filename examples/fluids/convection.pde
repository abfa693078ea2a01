# Rayleigh-Bénard convection. Plumes rise from a hot floor and sink from a cold ceiling. In Boussinesq's
# approximation the density matters only for buoyancy. Speeds are in units of that of free fall.
# test with: --set n=32 --set frame=6 --set Ra=3e5 --to 18
param n = 200
param Ra = 3e7
param Pr = 1
param ν = sqrt(Pr/Ra)
param κ = ν/Pr
grid x in 0..2 cells 2*n periodic, y in 0..1 cells n

field T = 0.5 + (exp(-y/0.03) - exp((y - 1)/0.03))/2*(1 + 0.1*gaussian())
field vel on faces = [0, 0]
field p
dt(vel) = -div(outer(vel, vel)) - grad(p) + ν*laplacian(vel) + [0, T]
dt(T) = -div(upwind(T, vel)) + κ*laplacian(T)
solve p: div(vel) = 0
on boundary: vel = [0, 0]
on y.min: T = 1
on y.max: T = 0

integrate to 12 step 1.25*dx with ssprk3

# The work that buoyancy has done, and what viscosity has taken of it.
var work = 0
var lost = 0
dt(work) = integral(vel.y*T)
dt(lost) = ν*integral(dot(grad(vel), grad(vel)))
let energy = integral(dot(vel, vel))/2

param frame = 0.15
every frame: draw T to "convection.gif" with coolwarm(range = 0.2..0.8)
draw T to "convection.png" with coolwarm(range = 0.2..0.8)
print "of the work {work:.4g}, motion has {energy/work:.4f} and viscosity took {lost/work:.4f}"

# The books balance, but for an error of second order in the thin layers that viscosity makes.
expect (energy + lost)/work == 1 within 0.1*dx^2/ν
# Warm fluid rises and cold sinks, which carries more heat than conduction does.
expect mean(vel.y*T) > κ
