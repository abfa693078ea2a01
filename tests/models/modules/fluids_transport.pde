# A wave crosses a periodic box at 2.5 cells a step, as a number and as a vector on cells and on faces.
import fluids
param n = 64
grid x in 0..1 cells n periodic, y in 0..1 cells n periodic

field wind on faces = [1, 0.4]
def wave(time) = sin(2*pi*(x - time))*cos(2*pi*(y - 0.4*time))
field plain = wave(0)
field sharp = wave(0)
field on_cells = [wave(0), 1]
field on_faces on faces = [wave(0), 1]

step {
  plain = semi_lagrangian(plain, wind)
  sharp = maccormack(sharp, wind)
  on_cells = maccormack(on_cells, [1, 0.4])
  on_faces = maccormack(on_faces, wind)
}
integrate to 16*2.5/n step 2.5/n

# Each step ends half way between two points along x, and on one along y, so it multiplies the wave by g.
let g = cos(pi/n)
expect plain == g^steps*wave(t) within 1e-12

# The correction is found where the wave arrives, and so lags it by the step's phase.
def error(f) = sqrt(mean((f - wave(t))^2))
let lag = 2*pi*2.5/n*norm([1, 0.4])
expect error(sharp) == lag*error(plain) within 0.1*error(sharp)
expect on_cells == [sharp, 1] within 1e-12
expect error(on_faces.x) == error(sharp) within 1e-3*error(sharp)
expect on_faces.y == 1
