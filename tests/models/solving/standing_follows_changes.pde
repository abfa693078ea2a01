# Whatever changes, a read finds the answer up to date: after assignments, in loops, and through another solve.
var a = 8
var root = 1
var twice
solve root: root^3 = a + t
solve twice: twice = 2*root
var first = twice
at start {
  expect first == 4 within 1e-9
  a = 27
  expect root == 3 within 1e-9
  var k = 1
  while k <= 4 {
    a = k^3
    if k > 2 { expect twice == 2*k within 1e-8 }
    k += 1
  }
  a = 1
}
var area
dt(area) = 4*root
integrate to 7
when twice >= 3: expect t == 1.5^3 - 1 within 1e-8
expect area == 3*(2^4 - 1) within 1e-5
