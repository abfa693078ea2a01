# All start from rest, so only the equations tell which fields are odd about the axis.
# never says: warning
option order = 4
grid cylindrical r in 0..1 cells 16
field swirl; field stress; field heat; field second_mode; field third_mode
dt(swirl) = drr(swirl) + dr(swirl)/r - swirl/r^2
dt(stress) = 20*(swirl*heat - stress)
dt(heat) = laplacian(heat)
dt(second_mode) = laplacian(second_mode) - 4*second_mode/r^2
dt(third_mode) = laplacian(third_mode) - 9*third_mode/r^2
on r.max { swirl = 1; heat = 1; second_mode = 1; third_mode = 1 }
integrate to 5 with rk4
expect [swirl, heat, second_mode, third_mode] == [r, 1, r^2, r^3] within 1e-9
expect dr(stress) == 1 within 1e-9
