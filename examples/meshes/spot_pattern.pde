# Turing's two chemicals grow a coat on Spot, as Turk (1991) grew them on a giraffe. The equations are those of
# patterns/turing.pde: only the mesh is new.
# test with: --set frames=1
param frames = 40
param s = 0.0125      # the pace of the reaction
param Du = 4e-4
param Dv = Du/4
mesh "data/spot_low_resolution.obj"

field beta = 12 + 0.1*(2*random() - 1)
field U = 4
field V = 4
dt(U) = Du*laplacian(U) - s*(U*V - 16)
dt(V) = Dv*laplacian(V) + s*(U*V - beta - V)
step: V = max(V, 0)

integrate to 4000 step 0.2 with euler

# The file has y up.
let upright = [x, -z, y]
param room = [[-0.5, -1.1, -0.75], [0.5, 0.7, 1.05]]
every 4000/frames: draw V to "spot_pattern.gif" with inferno(range = 0..7), points = upright, box = room, azimuth = 35
draw V to "spot_pattern.png" with inferno(range = 0..7), points = upright, azimuth = 35, title = "Spot's spots"
save V to "spot_pattern.npy"

# The wavenumber that grows fastest in linear theory, from the reaction's Jacobian at rest.
let J = s*[[-4, -4], [4, 3]]
let fastest = sqrt(((Du + Dv)*sqrt(-J[0, 1]*J[1, 0]/(Du*Dv)) + J[0, 0] - J[1, 1])/(Du - Dv))
let ripple = U - mean(U)
let found = sqrt(-mean(ripple*laplacian(U))/mean(ripple^2))

# That holds while the pattern is faint. Sharp spots have shorter waves in them too.
at 800 {
  print "the wavelength is {2*pi/found:.3f}; linear theory gives {2*pi/fastest:.3f}"
  expect found/fastest == 1 within 0.05
}
# The unevenness of beta, alone, would move V by 0.1.
expect max(V) - min(V) > 4
