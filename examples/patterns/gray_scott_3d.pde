# Gray and Scott's reaction in three dimensions. Specks of V grow into tubes, which branch and join like a sponge's.
# test with: --set n=20 --set frames=1
param n = 64
param F = 0.04      # the rate at which fresh U flows in, and the mixture out
param k = 0.0635    # the rate at which V decays
param frames = 24
grid x in -n/2..n/2 cells n periodic, y in -n/2..n/2 cells n periodic, z in -n/2..n/2 cells n periodic

field U = 1
field V = if sin(x/4 + 1)*sin(y/4.5 + 2)*sin(z/5 + 1) > 0.6 then 0.7*random() else 0
dt(U) = 0.12*laplacian(U) - U*V^2 + F*(1 - U)
dt(V) = 0.06*laplacian(V) + U*V^2 - (F + k)*V

integrate to 3600 step 1 with euler

# The pattern fills the box. The pictures fade it out beyond a ball.
let ball = V*(1 - min(1, norm(position)/(0.52*n))^24)
let caption = "Gray-Scott in 3D: V = 0.25"
every 3600/frames: draw ball to "gray_scott_3d.gif" with magma(range = 0..0.32), surface(level = 0.25), title = caption
draw ball to "gray_scott_3d.png" with magma(range = 0..0.32), surface(level = 0.25), title = caption

# Stirred, V would die out, as F < 4 (F + k)^2. In a pattern it lives, and feed comes to balance decay.
let balance = F*mean(1 - U)/((F + k)*mean(V))
print "the tubes fill {mean(V > 0.25):.2f} of the box, and feed is {balance:.4f} of decay"
expect mean(V) > 0.05
expect balance == 1 within 2e-3
