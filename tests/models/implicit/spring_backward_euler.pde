param h = 0.3
param k = 5
var q = 1
dtt(q) = -k*q
var before = [1, 0]
step {
  expect q == (before[0] + h*before[1])/(1 + h^2*k) within 1e-10
  before = [q, dt(q)]
}
integrate to 10*h step h with backward_euler
