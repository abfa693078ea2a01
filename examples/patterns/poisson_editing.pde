# Poisson image editing. Pasting a planet into another sky leaves a seam. Copy its gradients instead, and solve for
# the colours that meet the new sky at the rim. paint_inputs.pde made the pictures; --set names your own.
import images
param source_file = "planet.png"
param target_file = "lake.png"
param mask_file = "planet_mask.png"
grid like target_file

field source = load(source_file, rgb)
field target = load(target_file, rgb)
field inside = load(mask_file) > 0.5

field pasted = if inside then source else target
field cloned = pasted
solve cloned: guided(cloned, grad(source), target, inside) = 0
on boundary { dn(cloned) = [0, 0, 0]; dn(source) = [0, 0, 0] }

draw source, target, pasted, cloned to "poisson_editing.png" with rgb, title = "Seamless cloning"

# Outside the mask nothing changes.
expect (if inside then target else cloned) == target within 1e-8

# Inside, the source has gained a harmonic function, which adds no detail and has its extremes on the rim.
expect inside*norm(laplacian(cloned - source)) < 1e-6
let beside = max(shift(inside, a, side) for a in axes for side in [-1, 1])
let rim = beside and not inside
let gain = norm(cloned - source)
expect max(inside*gain) < max(rim*gain)

# The seam is the step in colour across the rim, beyond what the target has there.
def seam(picture) = sum(rim*norm(laplacian(picture - target)))/sum(rim)
print "the seam is {seam(pasted):.4f} when pasted, and {seam(cloned):.4f} when cloned"
expect seam(cloned) < seam(pasted)/20
