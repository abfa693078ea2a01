# Fuel rises from a row of jets and burns. The hot gas floats up, and cools as it radiates.
# Metres, seconds and kelvins; the gas is taken to keep its volume.
# test with: --set n=80 --set frame=0.2 --to 0.4
import fluids
param n = 400
param air = 300        # the temperature of the room
param draught = 0.3    # the speed of the air that comes up through the grate
param supply = 0.08    # the volume of fuel that comes each second, for each metre of depth
param burning = 6      # the rate at which it burns
param yield = 20000    # the heat of burning, over the heat capacity
param radiance = 3e-9  # the gas cools at radiance*(T⁴ - air⁴)
param swirl = 12       # the strength of the vorticity confinement
param frame = 0.025    # the time between pictures
grid x in -0.6..0.6 cells n, y in 0..1.2 cells n

field vel on faces = [0, draught]
field fuel = 0
field T = air
on boundary { vel = [0, draught]; dn(fuel) = 0; dn(T) = 0 }
on y.min { fuel = 0; T = air }

# The jets gutter out of step with each other.
let jets = (1 + sin(35*x + 3*sin(16*t + 9*x)))*exp(-(x/0.4)^6 - ((y - 0.08)/0.03)^2)
var burnt = 0
var heat_lost = 0

step {
  fuel, T, vel = maccormack(fuel, vel), maccormack(T, vel), semi_lagrangian(vel, vel)

  let fresh = dt*supply*jets/integral(jets)
  let flame = (fuel + fresh/2)*(1 - exp(-burning*dt))
  fuel += fresh - flame
  # The divisor makes this a backward step, which cannot cool too far.
  let glow = dt*radiance*(T^4 - air^4)/(1 + 4*dt*radiance*T^3)
  T += yield*flame - glow
  burnt += integral(flame)
  heat_lost += integral(glow) + dt*integral(draught*(T - air), over = y.max)

  vel += dt*(buoyancy(T - air, expansion = 1/T) + confinement(vel, swirl))
  project vel: div(vel) = 0
}

integrate to 1.5 step 0.9/n

every frame: draw T to "fire.gif" with inferno(range = 650..1750)
draw T to "fire.png" with inferno(range = 650..1750), title = "Temperature in kelvins at {t} s"

# Whatever the flow, the fuel's total obeys F′ = supply - burning*F, and all the heat is either here or lost.
# Transport along paths keeps no total exactly, so the books balance only to a few parts in a hundred.
let fuel_balance = integral(fuel)/(supply/burning*(1 - exp(-burning*t)))
let heat_balance = (integral(T - air) + heat_lost)/(yield*burnt)
print "found {100*fuel_balance:.1f}% of the fuel and {100*heat_balance:.1f}% of the heat"
expect fuel_balance == 1 within 0.04
expect heat_balance == 1 within 0.02
expect fuel >= -1e-12 and T >= air - 1e-9
