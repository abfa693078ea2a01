# A pendulum under RATTLE, for 400 swings. Its energy does not drift, and its period is 4*K(1/2).
var q = [1, 0]
var T
dtt(q) = [0, -1] - T*q
solve T: dot(q, q) = 1
param period = 7.4162987092
integrate to 400*period step period/100 with verlet
at period: expect q == [1, 0] within 1e-4
every 7 steps {
  expect dot(dt(q), dt(q))/2 + q.y == 0 within 3e-3
  expect norm(q) == 1 within 1e-9
  expect dot(q, dt(q)) == 0 within 1e-9
}
