# Steady flow past a cylinder in a channel, at Re = 20: Schäfer and Turek's benchmark 2D-1 (1996).
# There is no time here: Newton's method finds the velocity and the pressure together.
# test with: --set n=5
param n = 32
param ν = 0.001
param U = 0.2      # the mean inflow; its peak is 1.5 times that
param D = 0.1
param H = 0.41

# Cells grow with their distance from the cylinder's centre.
def crowded(s, L) = 0.2 + D*sinh(s/L*asinh((L - 0.2)/D) - (1 - s/L)*asinh(0.2/D))
grid x in 0..2.2 cells 8*n mapped crowded(x, 2.2), y in 0..H cells 4*n mapped crowded(y, H)
let r = norm(position - [0.2, 0.2])
exclude cylinder where r < D/2

let inflow = [6*U*y*(H - y)/H^2, 0]
field vel on faces = inflow
field p
solve vel, p {
  advect(vel, vel, scheme = centered) = -grad(p) + ν*laplacian(vel)
  div(vel) = 0
}
on y.min, y.max, cylinder: vel = [0, 0]
on x.min: vel = inflow
on x.max { dn(vel) = [0, 0]; p = 0 }

# The momentum that flows into a ring round the cylinder is the force on it. Averaged over many rings, with a
# weight that falls from 1 to 0, this is more accurate than the stress on the cylinder itself.
let weight = (1 + cos(pi*clamp((r - 0.08)/0.1, 0, 1)))/2
let force = integral((outer(vel, vel) + p*identity - ν*grad(vel))*grad(weight))
let drag = force.x/(U^2*D/2)
let drop = p(0.15, 0.2) - p(0.25, 0.2)

draw speed = norm(vel) to "cylinder_drag.png" with magma, title = "speed at Re = 20"
print "drag coefficient {drag:.4f}"
print "pressure drop {drop:.5f}"

expect drag == 5.5795 within 5.5795*max(0.005, 1/n^2)
# The stress and the pressure are taken on a staircase of cells, which has first order.
expect integral(p*normal - ν*dn(vel), over = cylinder).x/(U^2*D/2) == 5.5795 within 5.5795*0.3/n
expect drop == 0.11752 within 0.11752*0.6/n
