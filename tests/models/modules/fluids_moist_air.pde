import fluids
grid x in 0..1 cells 16

# Water's vapour pressure is 611 Pa at 0 °C and 2339 Pa at 20 °C, and its molecules weigh 0.622 of air's.
expect saturation(273.15, 1e5) == 0.622*611/1e5 within 1e-5
expect saturation(293.15, 8e4) == 0.622*2339/8e4 within 5e-5
expect exner(1e5) == 1 and exner(5e4) == 0.5^0.286
expect virtual_temperature(300, 0.01) == 301.83 within 1e-9
expect moist_buoyancy(303, 0, 0.002, ambient = 300) == [9.81*0.008] within 1e-12

# Dry air cools by 9.76 K for each kilometre, and the pressure bears its weight, with 287 J/kg/K for its gas constant.
def column(height) = adiabatic_pressure(height, 300)
expect 300*exner(column(1000)) == 300 - 9.76 within 0.01
expect column(999.5) - column(1000.5) == 9.81*column(1000)/(287*(300 - 9.76)) within 0.03

# From air so dry that all its water evaporates, to air far beyond saturation.
param p = 9e4
field θ = 300
field vapour = 0.005 + 0.015*x
field water = 0.001
at start: repeat 4 { condense(θ, vapour, water, p) }
let most = saturation(θ*exner(p), p)
expect vapour + water == 0.006 + 0.015*x within 1e-15
expect 1005*exner(p)*(θ - 300) == 2.501e6*(water - 0.001) within 1e-8
expect min(water, most - vapour) == 0 within 1e-10
expect min(water) == 0 and max(water) > 0.002
