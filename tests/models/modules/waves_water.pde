# Dispersion, seas and normals, against closed forms.
import waves
grid x in 0..4 cells 32, y in -1..2 cells 24
option order = 4

expect dispersion(2) == sqrt(2*9.81) within 1e-14
expect group_speed(2) == phase_speed(2)/2 within 1e-14
# Long waves on shallow water all go at sqrt(g h).
expect [phase_speed(1e-4, depth = 2, gravity = 8), group_speed(1e-4, depth = 2, gravity = 8)] == [4, 4] within 1e-6
expect [dispersion(0), dispersion(0, depth = 2)] == [0, 0]
expect [phase_speed(0, depth = 2, gravity = 8), group_speed(0, depth = 2, gravity = 8)] == [4, 4]
expect phase_speed(0) == inf and group_speed(0) == inf
# The slowest ripple on water goes at 23 cm/s, and there the two speeds meet.
let slowest = sqrt(9.81/7.3e-5)
expect phase_speed(slowest, tension = 7.3e-5) == 0.231 within 1e-3
expect group_speed(slowest, tension = 7.3e-5) == phase_speed(slowest, tension = 7.3e-5) within 1e-14
var k = 0.7
expect group_speed(k, 1.5, 3, 0.2) == diff(dispersion(k, 1.5, 3, 0.2), k) within 1e-14

let north = wave(0.2, 2*pi, heading = pi/2, phase = 1, gravity = 4)
expect wave_amplitude(north) == 0.2 and wave_frequency(north) == 2
expect wave_vector(north) == [0, 1] within 1e-15
expect wave_frequency(wave(1, 2*pi, depth = 1, gravity = 1)) == sqrt(tanh(1)) within 1e-15
expect wave_angle(north) == y - 2*t + 1 within 1e-14

let sea = [north, wave(0.1, pi, gravity = 8)]
let along = 2*x - 4*t
let across = y - 2*t + 1
expect steepness(sea) == 0.4 within 1e-15
expect sines(sea) == 0.1*sin(along) + 0.2*sin(across) within 1e-14
expect sines(sea, p = [1, 2], time = 3) == 0.1*sin(-10) + 0.2*sin(-3) within 1e-14
expect gerstner(sea, sway = 0.5) == [x + 0.05*cos(along), y + 0.1*cos(across), sines(sea)] within 1e-14

let upward = [-0.2*cos(along), -0.2*cos(across), 1]
expect height_normal(sines(sea)) == upward/norm(upward) within 1e-4
expect parametric_normal(gerstner(sea, sway = 0)) == upward/norm(upward) within 1e-4
# A sphere's normal is its radius.
field ball = [cos(x)*cos(y/2), sin(x)*cos(y/2), sin(y/2)]
expect parametric_normal(3*ball) == ball within 1e-4

integrate to 0.3 step 0.1
