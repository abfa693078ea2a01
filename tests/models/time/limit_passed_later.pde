# The step is within the limit until t = 1/30. The numbers that follow are huge, but finite.
# says: beyond the stability limit
grid x in 0..1 cells 50
field u = sin(pi*x)
dt(u) = (1 + 30*t)*dxx(u)
on boundary: u = 0
integrate to 0.065 step 1e-4 with euler
