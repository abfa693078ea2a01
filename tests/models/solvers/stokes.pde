# A saddle point whose pressure floats, with the viscosity and the size of the Earth's mantle.
param mu = 1e21
param L = 1e6
grid x in 0..L cells 40, y in 0..L cells 40
param k = pi/L
let flow = 1e-9*[sin(k*x)*cos(k*y), -cos(k*x)*sin(k*y)]
field vel on faces = [0, 0]
field p = 1e6
solve vel, p {
    mu*laplacian(vel) - grad(p) = -2*k^2*mu*flow - [0, 3]
    div(vel) = 0
}
on x.min, x.max { vel.x = 0; dn(vel.y) = 0 }
on y.min, y.max { vel.y = 0; dn(vel.x) = 0 }
expect vel.x == flow.x within 1e-12
expect p == 1e6 + 3*(y - L/2) within 1
