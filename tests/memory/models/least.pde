# What every run does.
param n = 3
print n
print "{[n for i in 0..99]:99.1f}"  # longer than a stream's first buffer
