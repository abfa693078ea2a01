# Diffusion curves: a drawing is a few curves with a colour on each side. Laplace's equation shades all between them.
# test with: --set n=96
import images
param n = 1024
grid x in -1..1 cells n, y in -1..1 cells n

field ink = [0, 0, 0]
field inked = 0
field colour = [0, 0, 0]
on boundary: dn(colour) = [0, 0, 0]

# Inks the cells on each side of the curve where `level` is 0.
def curve(level, inner, outer) {
  let near = abs(level) < dx*gradient_size(level)
  ink = (if level < 0 then inner else outer) where near
  inked = 1 where near
}

let r = norm(position)
def petals(size, count, turn) = r - size*(0.6 + 0.4*abs(cos(count*(atan2(y, x) + turn + r/4)/2)))
def mix(a, b, share) = a + (b - a)*clamp(share, 0, 1)

at start {
  let pond = mix([0.02, 0.06, 0.14], [0.05, 0.45, 0.45], 0.5 + (y - x)/2.5)
  curve(petals(0.92, 9, 0), mix([0.4, 0.02, 0.3], [1, 0.55, 0.75], 2.7*r - 1.5), pond)
  curve(petals(0.54, 7, 0.3), mix([0.85, 0.15, 0.3], [1, 0.95, 0.85], 4.5*r - 1.45), [0.3, 0.02, 0.25])
  curve(petals(0.27, 5, 0.1), mix([1, 0.5, 0.1], [1, 0.95, 0.5], 9*r - 1.45), [0.65, 0.03, 0.2])
  curve(r - 0.07, mix([0.25, 0.07, 0.05], [0.65, 0.35, 0.1], 0.5 + 5*(y - x)), [0.9, 0.35, 0.05])
  solve colour: filled(colour, ink, region = not inked) = 0
}

draw colour to "diffusion_curves.png" with rgb, title = "Four curves, and Laplace's equation between"

# The maximum principle: between the curves, no channel goes beyond what it has on them.
let lightest = max(if inked then ink else [0, 0, 0])
let darkest = min(if inked then ink else [1, 1, 1])
print "{100*mean(inked):.1f}% of the cells are inked; the colours run from {min(colour):.4f} to {max(colour):.4f}"
expect min(colour) == darkest within 1e-6
expect max(colour) == lightest within 1e-6

# At the centre of a circle, a harmonic function has its mean over the circle.
expect colour(0, 0) == mean(colour(0.04*cos(k*pi/8), 0.04*sin(k*pi/8)) for k in 1..16) within 1e-3
