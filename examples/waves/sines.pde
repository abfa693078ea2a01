# Open water as a sum of sines. Each has its own length and heading, and the speed that gravity gives it.
# test with: --set n=80 --set count=14 --to 0.1
import waves
param n = 512
param count = 40
param longest = 12    # in metres
param slope = 0.045   # of each wave
option order = 4
grid x in -20..20 cells 3*n/2, y in 10..40 cells n

# Multiples of the golden angle scatter the headings and phases, so that no pattern repeats.
let golden = pi*(3 - sqrt(5))
def length(j) = longest*0.92^j
let sea = [wave(slope*length(j)/(2*pi), length(j), heading = 1.2*sin(golden*j) - 1.4, phase = golden*j^2)
           for j in 0..count - 1]

field H = sines(sea)
step: H = sines(sea)
let N = height_normal(H)

integrate to 1.5 step 0.05

# Water is seen by its normals: it mirrors the sky and the sun, the more so at a glancing angle (Schlick's rule).
let toward_eye = [-x, -y, 7]/norm([x, y, 7])
let facing = clamp(dot(N, toward_eye), 0, 1)
let ray = 2*facing*N - toward_eye
let sky = [0.25, 0.5, 0.9] + exp(-4*abs(ray.z))*[0.8, 0.35, -0.15]
let sun = exp(-norm(ray - [0.12, 0.94, 0.32])^2/0.008)*[5, 3.6, 1.8]
let water = [0, 0.13, 0.2] + H*[0, 0.07, 0.06] + (0.02 + 0.98*(1 - facing)^5)^0.7*(sky + sun)

# In perspective, a row of the picture shows the water at a range whose inverse falls evenly from bottom to top.
let range = y.min*y.max/(y.min + y.max - y)
let view = water(x*range/y.max, range)
every 0.05: draw view to "sines.gif" with rgb, image
draw view to "sines.png" with rgb, image

# The normal is along (-dH/dx, -dH/dy, 1), and a sine's slope is a cosine.
let tilt = sum(wave_amplitude(w)*cos(wave_angle(w))*wave_vector(w) for w in sea)
let exact = [-tilt.x, -tilt.y, 1]/sqrt(1 + dot(tilt, tilt))
print "the normals are within {max(norm(N - exact)):.1e} of the closed form"
expect N == exact within 0.01

# Waves of different lengths add their energies.
expect mean(H^2)/sum(wave_amplitude(w)^2/2 for w in sea) == 1 within 0.1
