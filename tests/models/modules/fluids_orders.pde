# A wave of half the length is the same problem on a grid twice as coarse. Each is carried one wavelength.
import fluids
param n = 256
grid x in 0..1 cells n periodic

let waves = [sin(2*pi*x), sin(4*pi*x)]
field plain = waves
field sharp = waves
step: plain, sharp = semi_lagrangian(plain, 1), maccormack(sharp, 1)
integrate to 1 step 1.6/n

var coarse = [0, 0]
def errors(k) = mean(abs([plain[k] - waves[k], sharp[k] - waves[k]]))
at 0.5: coarse = errors(1)
expect (log(coarse) - log(errors(0)))/log(2) == [1, 2] within 0.1
