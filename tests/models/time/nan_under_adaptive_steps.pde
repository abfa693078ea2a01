# exit: 3
# says: where x = 0.55: 'u' becomes NaN
grid x in 0..1 cells 10
field u
dt(u) = sqrt(0.5 - x)
integrate to 1
