# Every failure is reported with its place and both sides, and the run goes on.
# exit: 1
# errors: 7
# prints: went on
grid x in 0..1 cells 4
field v = [x, 2*x]
var zero = 0

# says: in component [1] at x = 0.875 (failing points: 2): the left side is 1.75 and the right side is 0.875
expect v == [x, x] within 0.5

# says: the left side is nan and the right side is 1
expect zero/zero == 1 within inf
expect zero/zero != 1
expect not (zero/zero > 1)
expect max(log(x - 0.5)) < 1

# says: at x = 0.125 (failing points: 1)
expect v[0] > 0.25 or v[1] > 0.25
expect "a" == "b"
print "went on"
