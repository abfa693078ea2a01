# The lid-driven cavity at Re = 1000. The lid drags the fluid round in one large eddy, which drives two small
# ones in the lower corners. Newton's method finds the steady flow, by way of lower Reynolds numbers.
# test with: --set n=24
param n = 64
option order = 4

# Cells at the walls are a quarter as wide as those in the middle.
def crowded(s) = s - 0.6*sin(2*pi*s)/(2*pi)
grid x in 0..1 cells n mapped crowded(x), y in 0..1 cells n mapped crowded(y)

field vel on faces = [0, 0]
field p
on boundary: vel = [0, 0]
on y.max: vel = [1, 0]

var Re = 125
at start {
  while Re < 1000 {
    Re *= 2
    solve vel, p {
      advect(vel, vel, scheme = centered) = -grad(p) + laplacian(vel)/Re
      div(vel) = 0
    }
  }
}

let speed = norm(vel)
draw speed to "cavity.png" with magma(range = 0..0.8), arrows = vel, title = "speed at Re = 1000"

# The two centre lines, for plotting.
at end {
  for i in 0..1000 {
    let s = i/1000
    save s, u = vel(0.5, s).x, v = vel(s, 0.5).y to "cavity.csv"
  }
}

# Botella and Peyret's extrema (1998). The share by which they may be missed falls with the fourth power of the cell.
param share = 0.001 + (11/n)^4
expect vel(0.5, 0.1717).x == -0.3885698 within 0.39*share
expect vel(0.1578, 0.5).y == 0.3769447 within 0.38*share
expect vel(0.9092, 0.5).y == -0.5270771 within 0.53*share
