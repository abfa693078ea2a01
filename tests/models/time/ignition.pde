# The reaction runs away within one stable step, and turns all the fuel into heat.
grid x in 0..1 cells 50
field heat = 0
field fuel = 1
let burning = 0.05*fuel*exp(20*heat/(1 + heat))
dt(heat) = 0.01*dxx(heat) + burning
dt(fuel) = 0.01*dxx(fuel) - burning
on boundary { dn(heat) = 0; dn(fuel) = 0 }
integrate to 1.5 with rk4
expect heat == 1 within 1e-9
