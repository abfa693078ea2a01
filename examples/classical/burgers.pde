# Burgers' equation. A sine wave carries itself along and steepens, until viscosity holds the front.
# test with: --set n=1023
param n = 2047   # odd, so that a cell sits on the front
param ν = 0.01/pi
grid x in -1..1 cells n periodic

field u = -sin(pi*x)
dt(u) = -u*dx(u) + ν*dxx(u)

integrate to 1.6037/pi step 0.4*dx^2/ν with rk4

every 0.01: draw u to "burgers.gif"
draw u to "burgers.png"
save u to "burgers.nc"

# The front is now at its steepest. Basdevant et al. (1986) give the slope of the exact solution.
let slope = dx(u)
expect slope(0) == -152.00516 within 0.003
