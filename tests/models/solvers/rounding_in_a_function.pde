# The logarithm is no more exact than the sum in it.
var s = 0
solve s: log(1 + s) = 1e-9
expect s == 1e-9 within 1e-15
