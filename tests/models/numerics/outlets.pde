# Above order 2, a value where the flow leaves acts only as far as diffusion carries it back in.
# never says: warning
option order = 4
grid x in 0..1 cells 64

# The wind turns at t = 2, and with it the wall whose value fills the domain.
field turning = 1
dt(turning) = -advect(turning, [if t < 2 then 1 else -1])
on x.min: turning = 1
on x.max: turning = 5
at 2: expect turning == 1 within 1e-12

field centred = sin(-x)
dt(centred) = -dx(centred)
on x.min: centred = sin(t)
on x.max: centred = 7

field layered = x
dt(layered) = -advect(layered, [2]) + dxx(layered)/5
on x.min: layered = 0
on x.max: layered = 1

integrate to 5 with rk4
expect turning == 5 within 1e-6
expect centred == sin(t - x) within 1e-6
expect layered == (exp(10*x) - 1)/(exp(10) - 1) within 2e-4
