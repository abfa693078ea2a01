# Water boils on Yanagita's lattice (1992), which Harris and others took up for graphics (2002). The only state
# is the temperature: a point above Tc is steam. The floor is cool at first, and then the heat is turned up.
# test with: --set n=32 --set frame=50 --to 200
param n = 128
param ε = 0.8      # conduction
param σ = 0.1      # buoyancy
param α = 10       # how sharply the density changes at Tc
param η = 0.1      # latent heat
param Tc = 10
param lid = 9
param cool = 9.5
grid x in 0..2*n cells 2*n periodic, y in 0..n cells n

field T on nodes = cool + (lid - cool)*y/n
let steam = T > Tc
let lightness = tanh(α*(T - Tc))

# As in a real pan, bubbles start at a few flaws in the floor. Those get nearly as hot as steam.
field flaw on nodes = random() < 0.1
var hot = cool
on y.min: T = if flaw then hot else cool
on y.max: T = lid

step {
  let was = steam
  T += ε/4*laplacian(T)
  T -= σ/2*T*(shift(lightness, y, 1) - shift(lightness, y, -1))
  # A point that boils takes heat from its neighbours, and one that condenses gives it back.
  let boiled = steam - was
  T -= η*sum(shift(boiled, a, 1) + shift(boiled, a, -1) for a in axes)
}
integrate to 700 step 1

# The heat that leaves through the lid, over what conduction alone would bring there.
let nusselt = -mean(dn(T), over = y.max)*n/(mean(T, over = y.min) - lid)
var carried = 0
var highest = 0
step {
  carried += nusselt
  highest = max(highest, max(steam*y))
}

at 50 {
  expect not steam
  expect carried/50 == 1 within 0.01
  hot = Tc - 0.01
  carried = 0
}
let gain = carried/(t - 50)

# Later on the lattice is chaotic, and figures differ from one machine to the next.
at 80: print "30 steps after the heat is turned up, {mean(steam):.5f} of the pan is steam"

param frame = 5
every frame: draw T to "boiling.gif" with magma(range = 8.5..11.8)
draw T to "boiling.png" with magma(range = 8.5..11.8), title = "{gain:.0f} times the heat flux of conduction"

# Bubbles reach the upper half, and bring their heat with them.
expect highest > n/2
expect gain > 2
