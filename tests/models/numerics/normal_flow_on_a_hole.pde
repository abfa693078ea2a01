# dot(v, normal) on a region gives each face of its staircase the flow that crosses it, so none leaks.
# never says: warning
param R = 0.25
grid x in -1..1 cells 48, y in -1..1 cells 48
exclude hole where norm(position) < R
let r2 = dot(position, position)
let stream = [1, 0] + R^2*[y^2 - x^2, -2*x*y]/r2^2
let source = 3*R*position/r2

# Potential flow past the cylinder; the same seen from a moving one; and a source that blows through it.
field past on faces = [1, 0]
field moved on faces = [0, 0]
field blown on faces = [0, 0]
on boundary { past = stream; moved = stream - [1, 0] }
on hole { dot(past, normal) = 0; dot(normal, moved + [1, 0]) = 0; dot(blown, normal) = -3 }
at start {
  project past: div(past) = 0
  project moved: div(moved) = 0
  project blown: div(blown) = 0 where r2 < 0.9^2
}

# The errors have order 1.
expect mean(norm(past - stream)) < 0.6*dx
expect mean(norm(moved + [1, 0] - stream)) < 0.6*dx
expect integral((r2 < 0.8)*norm(blown - source)) < 1.5*dx
expect integral(div(blown)) == -3*2*pi*R within 0.05
expect div(past) == 0 within 1e-8
