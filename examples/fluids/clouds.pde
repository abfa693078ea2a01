# Fair-weather cumulus, after Harris, Baxter, Scheuermann and Lastra (2003). Thermals rise from warm ground and
# cool as they go; where their vapour condenses, its latent heat lifts them on. Metres, seconds and kelvins.
# test with: --set n=16 --set frame=800 --set layers=24 --to 800
import fluids
param n = 96
param layers = 48
param ground = 300   # the temperature of the air at the ground
param dew_point = 293
param warmth = 1     # of the warmest ground, over the air
param lid = 900      # the top of the well-mixed layer
param size = 4800
param swirl = 0.012  # the strength of the vorticity confinement
param frame = 25     # the time between pictures
grid x in 0..size cells n periodic, y in 0..size cells n periodic, z in 0..2400 cells layers

# Above the lid the air is stable, and drier with height.
let p = adiabatic_pressure(z, ground)
let θ₀ = ground + 0.005*max(0, z - lid) + 0.006*max(0, z - 1700)
let vapour₀ = saturation(dew_point, 1e5)*exp(-max(0, z - lid + 200)/2200)

field vel on faces = [0, 0, 0]
# What a parcel keeps as it moves: all its water, and the potential temperature that it would have with no cloud.
field moisture = vapour₀
field θ_clear = θ₀
on boundary { vel = [0, 0, 0]; dn(moisture) = 0; dn(θ_clear) = 0 }
field θ = θ₀
field vapour = vapour₀
field water = 0

# Patches of warm ground, of uneven sizes.
let u = 2*pi*position/size
let patches = clamp(sin(2*u.x + cos(u.y))*sin(u.y + 0.3) - 0.1 + 0.25*sin(3*u.x + 4*u.y)*sin(4*u.x - 3*u.y), 0, 1)

step {
  moisture, θ_clear, vel = maccormack(moisture, vel), maccormack(θ_clear, vel), semi_lagrangian(vel, vel)
  moisture, θ_clear = vapour₀, max(θ_clear, ground + warmth*patches) where z < 200

  θ, vapour, water = θ_clear, moisture, 0
  repeat 2 { condense(θ, vapour, water, p) }
  expect vapour + water == moisture within 1e-15

  vel += dt*(moist_buoyancy(θ, vapour, water, virtual_temperature(θ₀, vapour₀)) + confinement(vel, swirl))
  project vel: div(vel) = 0
}

integrate to 1200 step 10

def show(file) {
  draw 1000*water to file with volume(elevation = 15), gray(range = 0..1.2), title = "Cloud water in g/kg at {t} s"
}
every frame: show("clouds.gif")
at end: show("clouds.png")

# By Espy's rule, lifted air starts to condense 125 m up for each kelvin by which it is warmer than its dew point.
param lowest = 125*(ground - dew_point)
param highest = 125*(ground + warmth - dew_point)
let base = min(if water > 1e-5 then z else z.max)
print "the cloud base is at {base:.0f} m; by Espy's rule, {lowest} to {highest} m"
expect lowest - dz <= base <= highest + dz
