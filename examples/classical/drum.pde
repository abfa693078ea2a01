# A round drum, cut out of a square grid, rings in the mode with two nodal diameters and one inner circle.
# test with: --set n=96 --step 0.014
param n = 256
param k = 8.417244140399864   # the second zero of the Bessel function J₂
grid x in -1.05..1.05 cells n, y in -1.05..1.05 cells n
exclude rim where x^2 + y^2 > 1

let mode = bessel_j(2, k*norm(position))*cos(2*atan2(y, x))
field h = mode
dtt(h) = laplacian(h)
on rim: h = 0

integrate to 2.125*2*pi/k with verlet

draw h to "drum.png" with coolwarm
save h to "drum.nc"

# The mode keeps its shape, and swings at the frequency k.
expect h == cos(k*t)*mode within 40/n^2
