# Each condition is true for a small part of the step that accuracy would allow.
var q = 0
var clock = 0
var peaks = 0
var bands = 0
var ticks = 0
dtt(q) = -q
dt(clock) = 1 + clock/10
at start: dt(q) = 1
when q > 0.9999: peaks += 1
when 5 < clock < 5.0001: bands += 1
when t % 1 > 0.999: ticks += 1
integrate to 20*pi with gsl_rk8pd(tolerance = 1e-8)
expect [peaks, bands, ticks] == [10, 1, 62]
