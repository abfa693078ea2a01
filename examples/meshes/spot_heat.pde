# Heat spreads over Spot from her nose and her hooves. On a closed surface it has nowhere else to go.
# test with: --set frames=1
param frames = 40
mesh "data/spot_low_resolution.obj"

field u = if y < -0.45 or z < -0.5 then 1 else 0
dt(u) = laplacian(u)

# The integral of u² falls at twice that of the squared gradient, which this adds up.
var smoothed = 0
dt(smoothed) = 2*integral(dot(grad(u), grad(u)))

integrate to 0.05 step 5e-5 with rk4

# The file has y up.
let upright = [x, -z, y]
param room = [[-0.5, -1.1, -0.75], [0.5, 0.7, 1.05]]
every 0.05/frames: draw u to "spot_heat.gif" with inferno(range = 0..1), points = upright, box = room, azimuth = 35
draw u to "spot_heat.png" with inferno, points = upright, azimuth = 35, title = "Heat on Spot"
save u to "spot_heat.nc"

var heat = integral(u)
var square = integral(u^2)
expect integral(u) == heat within 1e-12
expect integral(u^2) + smoothed == square within 1e-4
expect 0 < u < 1
