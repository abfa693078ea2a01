# The default absolute tolerance serves states that leave 0 late or slowly, at any scale.
# never says: warning
var slow = 0
var late = 0
dt(slow) = 7e-30*t^6
dt(late) = 3e20*max(0, t - 0.5)^2
integrate to 1 with dopri5
expect slow/1e-30 == 1 within 1e-4
expect late/1e20 == 1/8 within 1e-5
