# Grey levels, slopes, blur and Perona and Malik's flux, against closed forms.
import images
grid x in -8..8 cells 32, y in -8..8 cells 64

expect grey([1, 1, 1]) == 1 within 1e-15
expect grey([0, 1, 0]) == 0.587

field ramp = 3*x + 4*y
field tinted = [x, 2*y, 2*x]
expect gradient_size(ramp) == 5 within 1e-12
expect gradient_size(tinted) == 3 within 1e-12

expect perona_malik(0, 2) == 1 and perona_malik(2, 2) == 0.5
def gaussian_stop(slope, contrast) = exp(-(slope/contrast)^2)
expect edge_keeping_flux(ramp, 2.5) == [3, 4]/5 within 1e-12
expect edge_keeping_flux(tinted, 3) == [[1, 0], [0, 2], [2, 0]]/2 within 1e-12
expect edge_keeping_flux(ramp, 5, diffusivity = gaussian_stop) == [3, 4]/exp(1) within 1e-12

# Variances add, so a Gaussian of variance 1 becomes one of variance 2.
def bell(variance) = exp(-(x^2 + y^2)/(2*variance))/(2*pi*variance)
field spot = bell(1)
field colours = [bell(1), 1, x > 0]
on boundary { dn(spot) = 0; dn(colours) = [0, 0, 0] }
at start {
  blur(spot, 0)
  expect spot == bell(1) within 1e-15
  blur(spot, 1)
  blur(colours, 1)
}
expect spot == bell(2) within 1e-3
expect [integral(spot), integral(x^2*spot), integral(y^2*spot)] == [1, 2, 2] within 1e-5
expect colours == [spot, 1, (1 + erf(x/sqrt(2)))/2] within 1e-2
