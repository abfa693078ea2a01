# A problem with many answers, or none. In an insulated box a source and a sink fix the temperature only up to
# a constant, so it keeps the mean that it had. With --set leak=0.5 they no longer balance, and the run says so.
# test with: --set n=32
param n = 128
param leak = 0
grid x in 0..1 cells n periodic, y in 0..1 cells n

let heating = cos(2*pi*x)*cos(pi*y) + cos(2*pi*y)

field T = 0
solve T: -laplacian(T) = heating
on y.min: dn(T) = 0
on y.max: dn(T) = -leak

draw T to "insulated.png"

expect mean(T) == 0 within 1e-12
expect T == cos(2*pi*x)*cos(pi*y)/(5*pi^2) + cos(2*pi*y)/(4*pi^2) within 0.2*dx^2
