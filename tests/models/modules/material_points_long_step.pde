# Snow does not blow up under a step that is too long. It would only crumble, so the step itself says so.
# exit: 1
# says: the left side is 0.06 and the right side is 0.0475
import material_points
grid x in 0..1 cells 10, y in 0..1 cells 5
particles snow count 4 per cell where y < 0.5
field pos on snow = position
field vel on snow = [0, 0]
field L on snow = 0*identity
field F on snow = identity
field plastic_volume on snow = 1
step {
  # Pressure waves have the speed sqrt((2*3 + 2)/2).
  let stress = snow_stress(F, plastic_volume, 3, 2)
  material_point_step(pos, vel, L, F, stress, density = 2, gravity = [0, -1])
  yield_snow(F, plastic_volume)
}
integrate to 0.6 step 0.06
