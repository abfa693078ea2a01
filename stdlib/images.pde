# Pictures as fields: a grey one is a number at each cell, and a coloured one is [red, green, blue].

# ITU-R BT.601's luma.
def grey(colour) = dot([0.299, 0.587, 0.114], colour)

# For a coloured picture, the root of the sum of the channels' squares, so that they share their edges.
def gradient_size(u) = norm(grad(u))

def _spacing(a) = (a.max - a.min)/(cells_from(a.min, a) - cells_from(a.max, a))

# The weight of a cell in its own Laplacian, without the sign.
def _own_weight() = sum(2/_spacing(a)^2 for a in axes)

# ---- Smoothing ----

# Blurs the field u as a Gaussian of standard deviation `radius` would, by letting it diffuse.
def blur(u, radius) {
  # Steps of at most half the stable length leave no checkerboard, and make no new extremes.
  let rounds = ceil(radius^2*max(_own_weight()))
  repeat rounds { u += radius^2/(2*rounds)*laplacian(u) }
}

# Perona and Malik's diffusivity. Its flux is greatest at the slope `contrast`, so steeper edges sharpen.
def perona_malik(slope, contrast) = 1/(1 + (slope/contrast)^2)

# For dt(u) = div(edge_keeping_flux(u, contrast)), which smooths within regions and not across their edges.
def edge_keeping_flux(u, contrast, diffusivity = perona_malik) = diffusivity(gradient_size(u), contrast)*grad(u)

# ---- Editing by gradients ----
#
# These are the left sides of equations: solve u: guided(u, grad(source), target, mask) = 0.

# Weighted as the Laplacian beside it is, so that one tolerance suits both.
def _held(u, fixed) = _own_weight()*(fixed - u)

# u is `fixed` outside the region, and within it has the gradient that is nearest to `guide`.
def guided(u, guide, fixed, region) = if region then laplacian(u) - div(guide) else _held(u, fixed)

# u is `fixed` outside the region, and within it as smooth as can be.
def filled(u, fixed, region) = if region then laplacian(u) else _held(u, fixed)

def _stronger(p, q) = if abs(p) > abs(q) then p else q

# A guide that keeps the detail of two pictures: for each channel and axis, the steeper of their slopes.
def mixed_gradient(first, second) {
  let pairs = transpose([components(first), components(second)])
  return reshape([[_stronger(diff(pair[0], a), diff(pair[1], a)) for a in axes] for pair in pairs], like = grad(first))
}
