param rate = 1
grid x in 0..1 cells 8
field u = sin(pi*x)
dt(u) = rate*dxx(u) + if t > 0.05 then 1 else 0
on boundary: u = 0
integrate to 0.1
when max(u) < 0.7: print t
print max(u)
expect max(u) > 1
