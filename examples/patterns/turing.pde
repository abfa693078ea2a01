# Turing's two chemicals, with the numbers that Turk (1991) used to grow a leopard's spots. Each cell alone would
# rest at U = V = 4. But U diffuses faster than V, and that lets the slightest unevenness grow into a pattern.
# test with: --set n=48 --set frames=1
param n = 256
param s = 0.0125      # the pace of the reaction
param Du = 0.125
param Dv = 0.03125
param frames = 50
grid x in 0..n cells n periodic, y in 0..n cells n periodic

field beta = 12 + 0.1*(2*random() - 1)
field U = 4
field V = 4
dt(U) = Du*laplacian(U) - s*(U*V - 16)
dt(V) = Dv*laplacian(V) + s*(U*V - beta - V)
step: V = max(V, 0)

integrate to 20000 step 1 with euler

every 20000/frames: draw V to "turing.gif" with inferno(range = 0..7)
draw V to "turing.png" with inferno(range = 0..7), title = "Turing's spots"

# Linear theory: a ripple of wavenumber k grows at an eigenvalue of J - k^2 diag(Du, Dv), where J is the reaction's
# Jacobian at rest. This is the k at which that is greatest.
let J = s*[[-4, -4], [4, 3]]
let fastest = sqrt(((Du + Dv)*sqrt(-J[0, 1]*J[1, 0]/(Du*Dv)) + J[0, 0] - J[1, 1])/(Du - Dv))

# For a ripple of any direction, the Laplacian is -k^2 times the ripple.
let ripple = U - mean(U)
let found = sqrt(-mean(ripple*laplacian(U))/mean(ripple^2))

print "the wavelength is {2*pi/found:.2f} cells; linear theory gives {2*pi/fastest:.2f}"
expect found/fastest == 1 within 0.1
# The unevenness of beta, alone, would move V by 0.1.
expect max(V) - min(V) > 4
