# A mass that a PD controller brings to 0: the P term is a spring, and the D term a damper. Critical damping,
# at 2*sqrt(k*m), is the least that does not overshoot.
param m = 2
param k = 8
param critical = 2*sqrt(k*m)

var under = 1
var just = 1
var over = 1
m*dtt(under) = -k*under - critical/4*dt(under)
m*dtt(just) = -k*just - critical*dt(just)
m*dtt(over) = -k*over - 2*critical*dt(over)
integrate to 6

every 0.05: draw under, just, over to "damping.png"
every 0.5: save under, just, over to "damping.csv"

var crossings = 0
when under < 0: crossings += 1

let w = sqrt(k/m)
every 0.5 {
  expect just == (1 + w*t)*exp(-w*t) within 1e-5
  expect 0 < just <= over
}
expect crossings == 2
