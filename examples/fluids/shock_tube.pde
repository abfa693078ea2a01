# Sod's shock tube. A membrane between dense and thin gas bursts: a shock and a contact run to the right,
# and a rarefaction to the left.
# test with: --set n=200
param n = 800
param γ = 1.4
grid x in 0..1 cells n

# Density, momentum and energy.
field q = if x < 0.5 then [1, 0, 1/(γ - 1)] else [0.125, 0, 0.1/(γ - 1)]
let density = q[0]
let velocity = q[1]/density
let pressure = (γ - 1)*(q[2] - density*velocity^2/2)
let speed = abs(velocity) + sqrt(γ*pressure/density)

dt(q) = -dx(flux(velocity*q + pressure*[0, 1, velocity], q, speed))
on boundary: dn(q) = [0, 0, 0]

integrate to 0.2 step 0.4*dx/max(speed) with ssprk3

draw density, velocity, pressure to "shock_tube.png"
save density, velocity, pressure to "shock_tube.csv"

# Between the rarefaction and the shock, the exact Riemann solution has these values.
expect pressure(0.6) == 0.30313 within 1e-3
expect velocity(0.6) == 0.92745 within 2e-3
# Only the pressures at the two ends push the gas.
expect integral(q[1]) == (1 - 0.1)*t within 1e-9
