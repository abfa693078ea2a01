# Heat soaks into a square plate from one hot edge, while the other three are held cold.
# test with: --set n=32
param n = 128
param D = 1
grid x in 0..1 cells n, y in 0..1 cells n

field u = 0
dt(u) = D*laplacian(u)
on boundary: u = 0
on y.min: u = 1

# Forward Euler is stable up to a step of dx^2/(4 D).
integrate to 0.1/D step 0.2*dx^2/D with euler

every 0.0025/D: draw u to "heat.gif" with magma(range = 0..1)
draw u to "heat.png" with magma(range = 0..1)
save u to "heat.nc"

# Four such plates, one for each edge, add up to a plate heated all round. That one is solved by
# separation of variables, and by now only the slowest mode of its Fourier series is left.
let slowest_mode = exp(-2*pi^2*D*t)
expect 4*u(0.5, 0.5) == 1 - (4/pi)^2*slowest_mode within 2e-3
expect 4*mean(u) == 1 - (8/pi^2)^2*slowest_mode within 2e-3
