# The barometric formula. Nothing evolves, so no mode can grow.
# never says: warning
grid z in 0..10000 cells 50
field p = 1e5
solve p: dz(p) = -9.81*p/(287*250)
on z.min: p = 101325
expect p/(101325*exp(-9.81*z/(287*250))) == 1 within 1e-3
