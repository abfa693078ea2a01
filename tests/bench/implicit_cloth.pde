# Stiff cloth that swings down from two corners, in one implicit step a frame. It has no bending to calm its folds.
param n = 100
param frames = 180
param accuracy = 1e-10
mesh rectangle(1, 1, n - 1, n - 1)
param m = 0.2/n^2
field pos = position
let stretch = sum(500/2*(norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges)
dtt(pos) = -diff(stretch, pos)/m + [0, 0, -9.81] - 2*dt(pos)
on vertices where y < 0.5/n and abs(x - 0.5) > 0.5 - 0.5/n: pos = position
integrate to frames/30 step 1/30 with backward_euler(tolerance = accuracy)
print mean(pos.z)
