param last = 2
var v = [0, 0, 0]
var n = 0
var limit = 3

at start {
  # A short range of params can pick components, and a branch that cannot be taken may be out of range.
  for k in 0..last {
    v[k] = k
    if k > 0 { v[k - 1] += 10 }
  }
  expect v == [10, 11, 2]

  for k in -1..100 { n += k }
  expect n == 5049

  # Counts and ranges are read once.
  n = 0
  for k in 1..limit { limit += 1; n += 1 }
  repeat limit { limit = 0; n += 10 }
  repeat limit { n = -1 }
  expect n == 63

  for c in v { v = [0, 0, 0]; n += c }
  expect n == 86

  n = 0
  for i in 1..16 { for j in 1..16 { for k in 1..16 { for l in 1..16 { n += 1 } } } }
  expect n == 16^4

  while n > 5 { n /= 2 }
  if n == 3 { n = 0 } else if n == 4 { n = 1 } else { n = 2 }
  stop
  n = 3
}
expect n == 1
