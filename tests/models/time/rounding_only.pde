# A rate whose terms cancel is only rounding error, and so is all that it drives. Neither holds the steps down.
grid x in 0..1 cells 16 periodic, y in 0..1 cells 16 periodic
field u = sin(2*pi*x)*cos(2*pi*y)
field w = 0
var lone = 0
dt(u) = 0.01*laplacian(u)
dtt(w) = dx(3*dy(u)) - dy(3*dx(u))
dt(lone) = sin(t)^2 + cos(t)^2 - 1
every 500 steps: if steps > 0 { stop }
integrate to 1 with dopri5
expect t == 1
expect u == exp(-0.08*(sin(pi*dx)/dx)^2)*sin(2*pi*x)*cos(2*pi*y) within 1e-6
expect w == 0 within 1e-11
