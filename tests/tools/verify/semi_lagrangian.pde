# Each step interpolates, so shorter ones make it worse.
import fluids
grid x in 0..1 cells 32 periodic, y in 0..1 cells 32 periodic
field wind on faces = [1, 0.5]
let exact = sin(2*pi*(x - t))*sin(2*pi*(y - t/2))
field u = exact
step: u = semi_lagrangian(u, wind)
integrate to 0.4 step 0.02
print "u", sqrt(mean((u - exact)^2)), max(abs(u - exact))
