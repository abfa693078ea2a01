# Particles that outnumber a grid's points sample it; then an alarm names one of them.
# exit: 3
# says: at index 77 of the dust
grid x in 0..1 cells 3, y in 0..1 cells 2
field u = x + y
particles dust count 150
field home on dust = [0.4, 0.4] + 0.2*[random(), random()]
field dose on dust = 1
dt(dose) = u(home)
integrate to 1 step 0.5 with euler
at 1: dose = if abs(dose - 1 - home.x - home.y) < 1e-9 then 1/(index - 77) else 1/(index - 1)
