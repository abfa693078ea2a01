# Whole steps would overshoot into NaN, overflow, or ever further from the root.
var a = 10
var b = -30
var c = 20
solve a: log(a) = 0
solve b: exp(b) = 2
solve c: atan(c) = 0.5
expect [a, b, c] == [1, log(2), tan(0.5)] within 1e-9
