# Defaults, named arguments, local names, and defs as arguments.
def line(a, slope = 2, offset = 10*slope) = offset + slope*a
def square(a) = a^2
def twice(f, a) = f(f(a))
def mean_square(v) {
  let total = sum(square(c) for c in v)
  return total/sum(1 for c in v)
}

expect line(1) == 22 and line(1, 3) == 33 and line(offset = 0, a = 4) == 8
expect twice(square, 3) == 81 and mean_square([1, 2, 3, 4]) == 7.5

# A procedure gets a state itself, and anything else by its value at the call.
var p = 1
var q = 2
def swap(a, b) { a, b = b, a }
def add_twice(a, amount) { a += amount; a += amount }
def set_from_default(a, b = 2*a) { q = b }

at start {
  swap(p, q)
  expect [p, q] == [2, 1]
  add_twice(p, 1*p)
  expect p == 6
  add_twice(p, p)
  expect p == 24
  set_from_default(p + 1)
  expect q == 50
}
