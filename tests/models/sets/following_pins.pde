# A pin that follows other states has the speed that their equations give.
particles dust count 3
var q = 1
var angle = 0
dt(q) = -q
dtt(angle) = 2
field fuel on dust = 1 + index
dt(fuel) = -2*fuel

# Each of these is declared before what it follows.
field echo on dust = 0
field pos on dust = [0, 0]
field lever on dust = 0
dtt(echo) = 0
dtt(pos) = [0, 0]
on dust where index == 0: pos = [t*q^2, sin(angle)]
on dust where index == 1: pos = [fuel^2, mean(fuel)]
on dust where index == 2: pos = [lever, dt(angle)]
on dust where index == 2: lever = sin(t)
on dust: echo = 3*pos.x

let places = [[t*exp(-2*t), sin(t^2)], [4*exp(-4*t), 2*exp(-2*t)], [sin(t), 2*t]][index]
let speeds = [[(1 - 2*t)*exp(-2*t), 2*t*cos(t^2)], [-16*exp(-4*t), -4*exp(-2*t)], [cos(t), 2]][index]
integrate to 1 step 0.01 with rk4
every 0.5 {
  expect pos == places within 1e-7
  expect dt(pos) == speeds within 1e-7
  expect echo == 3*pos.x
  expect dt(echo) == 3*dt(pos).x within 1e-14
}
