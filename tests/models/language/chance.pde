# Each bound is five standard errors of a mean over 40000 points.
grid x in 0..1 cells 200 periodic, y in 0..1 cells 200 periodic
param error = 5/200
def draw_one() = random()

field a = random()
field b = draw_one()
field g = gaussian()

expect 0 <= a < 1
expect mean(a) == 1/2 within error*sqrt(1/12)
expect mean(g) == 0 within error
expect mean(g^2) == 1 within error*sqrt(2)
expect mean(g^4) == 3 within error*sqrt(96)

def covariance(p, q) = mean((p - 1/2)*(q - 1/2))
expect covariance(a, b) == 0 within error/12
expect covariance(a, shift(a, x, 1)) == 0 and covariance(a, shift(a, y, 1)) == 0 within error/12

# The middle of a chain is one draw.
expect mean(0.2 < random() < 0.4) == 0.2 within error*0.4
expect mean(-1 < 0.2 < random() < 0.4 < 1) == 0.2 within error*0.4

at end {
  # A statement draws anew each time that it runs.
  field total = 0
  repeat 12 { total += random() - 1/2 }
  expect mean(total^2) == 1 within error*sqrt(2)

  # All who read a let see the same draws, between the cells too.
  let rough = a + random()
  b = rough
  expect dx(rough) == dx(b) and rough(0.3, 0.3) == b(0.3, 0.3) within 1e-11

  # A let without a place is one number.
  let one = random()
  b = one
  expect max(b) == min(b)
}
