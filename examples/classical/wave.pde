# A plucked string. The pulse splits in two: one half comes back upside down from the fixed end,
# and the other upright from the free end.
# test with: --set n=200
param n = 800
param c = 1
grid x in 0..1 cells n

def pulse(centre) = exp(-((x - centre)/0.06)^2)

field h = pulse(0.5)
dtt(h) = c^2*dxx(h)
on x.min: h = 0
on x.max: dn(h) = 0

# The Courant condition: a wave must not cross more than one cell in a step.
integrate to 0.75/c step 0.5*dx/c with leapfrog

every 0.0125/c: draw h to "wave.gif" with viridis(range = -1..1)
draw h to "wave.png"
save h to "wave.nc"

# D'Alembert's solution, with an image of the pulse beyond each end.
expect h == (pulse(0.75) - pulse(0.25))/2 within 0.01
