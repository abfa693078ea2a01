# test with: --set n=2*pi --set wind=[3,4] --set label=b/c --set half=n/2
# prints: <b/c>
param n = 1
param twice = 2*n
param half = 0
param wind = [0, 0]
param label = "a"

expect twice == 4*pi and half == pi and norm(wind) == 5
print "<{label}>"
