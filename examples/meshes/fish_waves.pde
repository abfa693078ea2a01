# A tap on the fish's flank sends a ring over its body.
# test with: --set frames=1
param frames = 50
param speed = 1
mesh "data/fish_low_resolution.obj"

field h = exp(-30*norm(position - [0.3, 0.1, 0.2])^2)
dtt(h) = speed^2*laplacian(h)
integrate to 0.6 step 5e-4 with verlet

# The file has y up. The waves move the skin along its normal.
let skin = position + 0.1*h*normal
let upright = [skin.x, -skin.z, skin.y]
param room = [[-0.75, -1.05, -0.7], [0.75, 2, 1.1]]
every 0.6/frames: draw h to "fish_waves.gif" with coolwarm(range = -0.2..0.2), points = upright, box = room, azimuth = -15
draw h to "fish_waves.png" with coolwarm, points = upright, azimuth = -15, title = "Waves on a fish"
save h to "fish_waves.obj" with points = upright
save h to "fish_waves.npy"

# The energy is kept, and once the rings have left the tap it is half motion and half stretch.
let motion = integral(dt(h)^2)/2
let energy = motion + speed^2*integral(dot(grad(h), grad(h)))/2
var initial = energy
every 0.1: expect energy/initial == 1 within 1e-4
expect motion/energy == 0.5 within 0.05
