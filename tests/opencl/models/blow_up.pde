# An alarm names the step and the point.
# exit: 3
# says: 'u' became infinite at t = 9, after 9 steps, where x = 0.9, y = 0.833333
grid x in 0..1 cells 5, y in 0..1 cells 3
field u = if x > 0.8 and y > 0.7 then 2 else 0
dt(u) = u^2 - u
integrate to 20 step 1 with euler
