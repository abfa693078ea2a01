# Gray and Scott's reaction, U + 2V -> 3V. A drop of V feeds on U and grows into a labyrinth.
# test with: --set n=48 --to 4000
param n = 256
param F = 0.037   # the rate at which fresh U flows in, and the mixture out
param k = 0.06    # the rate at which V decays
grid x in 0..n cells n periodic, y in 0..n cells n periodic

field U = 1
field V = if (x - n/2)^2 + (y - n/2)^2 < 8^2 then random()/2 else 0
dt(U) = 0.2*laplacian(U) - U*V^2 + F*(1 - U)
dt(V) = 0.1*laplacian(V) + U*V^2 - (F + k)*V

integrate to 12000 step 1 with euler

every 250: draw V to "gray_scott.gif" with magma(range = 0..0.4)
draw V to "gray_scott.png" with magma
save U, V to "gray_scott.nc"

# Stirred, V would die out, as F < 4 (F + k)^2. In a pattern it lives, and feed balances decay.
expect mean(V) > 0.1
expect F*mean(1 - U) == (F + k)*mean(V) within 1e-5
