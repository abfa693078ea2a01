# A picture is a field. Its gradient and Laplacian find edges; diffusion takes out noise, but the edges with it,
# unless it is Perona and Malik's, which stops at them. paint_inputs.pde made the picture.
import images
param grain = 0.05      # the size of the noise
param contrast = 0.03   # slopes that are steeper than this, for each pixel, count as edges
grid like "still_life.png"

field clean = load("still_life.png")
field noisy = clean + grain*gaussian()
field blurred = noisy
field edges_kept = noisy
dt(blurred) = laplacian(blurred)
dt(edges_kept) = div(edge_keeping_flux(edges_kept, contrast))
on boundary { dn(blurred) = 0; dn(edges_kept) = 0 }

integrate to 12 step 0.2 with euler

# These two are scaled to fill the range of greys.
let slope = 4*gradient_size(clean)
let curvature = 0.5 + 3*laplacian(clean)
draw clean, slope, curvature, noisy, blurred, edges_kept to "image_operators.png" with gray(range = 0..1),
  title = "Finding edges, and smoothing with and without them"

# Nothing flows through the frame, so both keep the mean.
expect [mean(blurred), mean(edges_kept)] == mean(noisy)*[1, 1] within 1e-12

# The box's left edge is a step. Plain diffusion spreads it into an error function, whose slope is known.
def jump(u) = mean(u(59.5, row + 0.5) - u(60.5, row + 0.5) for row in 110..149)
def survives(u) = jump(u)/jump(clean)
print "diffusion leaves {survives(blurred):.3f} of the step, and Perona-Malik {survives(edges_kept):.3f}"
expect survives(blurred) == 1/sqrt(4*pi*t) within 0.005
expect survives(edges_kept) > 0.8

def error(u) = sqrt(mean((u - clean)^2))
print "the error was {error(noisy):.4f}; it is {error(blurred):.4f} and {error(edges_kept):.4f}"
expect error(edges_kept) < error(noisy)/3
