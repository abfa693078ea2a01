# When does a layer that is heated from below start to move? Between no-slip plates, rolls of wave number 3.117
# set in at a Rayleigh number of 1707.76 (Chandrasekhar 1961). The model times their growth on either side of that.
# test with: --set n=12
param n = 32
param k = 3.117
option order = 4
grid x in 0..2*pi/k cells 2*n periodic, y in 0..1 cells n

param low = 1690
param high = 1725
var Ra = low
field T = 1 - y + 1e-4*sin(pi*y)*cos(k*x)
field vel on faces = [0, 0]
field p
dt(vel) = -advect(vel, vel, scheme = centered) - grad(p) + laplacian(vel) + [0, Ra*T]
dt(T) = -advect(T, vel, scheme = centered) + laplacian(T)
solve p: div(vel) = 0
on boundary { vel = [0, 0]; T = 1 - y }

integrate to 1 step 0.2*dy^2 with ssprk3

# Half a unit of time is enough for all other modes to die away.
let growth = mean(dot(vel, dt(vel)))/mean(dot(vel, vel))
var below = 0
at 0.5 {
  below = growth
  Ra = high
}
let critical = low + (high - low)*below/(below - growth)

draw warmth = T - (1 - y) to "convection_onset.png" with coolwarm, arrows = vel
print "critical Rayleigh number {critical:.2f}"

expect below < 0 < growth
expect critical == 1707.76 within 0.1 + (20/n)^4
