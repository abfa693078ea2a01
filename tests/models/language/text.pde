# prints: 3.142e+00|   3.142|00042|3|1e+06
# prints: {braces} "quoted" a\b
# prints: [1.0, 2.0] [[1, 2], [3, 4]] true false
# prints: run_7 0.3 inf
# prints: kept: true
param n = 7
param name = "run_{n}"
var q = 1

print "{pi:.3e}|{pi:8.3f}|{42:05d}|{2.6:d}|{1e6:g}"
print "{{braces}} \"quoted\" a\\b"
print "{[1, 2]:.1f}", [[1, 2], [3, 4]], q > 0, q > 1
print name, 0.1 + 0.2, inf
at start { let is_small = q < 2; print "kept: {is_small}" }
expect "ab" == "ab" and "ab" != "ba"
