# Descent into a ravine, E = (eps*x^2 + y^2)/2. Its steep sides limit Euler's method to steps under 2, while its
# floor takes a time of 1/eps: the ratio of the two rates is the condition number.
param eps = 1e-6

def energy(p, e) = (e*p[0]^2 + p[1]^2)/2

# An implicit method takes the ravine in a few dozen steps.
var q = [1, 1]
dt(q) = -diff(energy(q, eps), q)
integrate to 3/eps with esdirk4(tolerance = 1e-4)

every 0.25/eps: save floor = q[0], side = q[1] to "ravine.csv"
print "{steps} implicit steps, where Euler's method needs {3/eps/2:d}"
expect q == [exp(-3), 0] within 1e-4
expect steps < 100

var p = [1, 1]
def descend(e, h, count) {
  p = [1, 1]
  repeat count { p -= h*diff(energy(p, e), p) }
}

at end {
  # In a round bowl, one Euler step of 1 lands on the bottom.
  descend(1, 1, 1)
  expect p == [0, 0]
  # In the ravine, a step just under 2 crosses from side to side, and one just over climbs out.
  descend(eps, 1.9, 100)
  expect p[1] == 0.9^100 within 1e-15
  descend(eps, 2.1, 100)
  expect p[1] == 1.1^100 within 1e-8
}
