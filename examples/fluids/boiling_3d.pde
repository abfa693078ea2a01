# Yanagita's boiling lattice in three dimensions. The rules are those of boiling.pde, with six neighbours for four.
# test with: --set n=32 --set frame=100
param n = 80
param ε = 0.8      # conduction
param σ = 0.1      # buoyancy
param α = 10       # how sharply the density changes at Tc
param η = 0.07     # latent heat, for each neighbour
param Tc = 10
param lid = 9
param cool = 9.5
grid x in 0..n cells n periodic, y in 0..n cells n periodic, z in 0..n cells n

field T on nodes = cool + (lid - cool)*z/n
let steam = T > Tc
let lightness = tanh(α*(T - Tc))

# As in a real pan, bubbles start at a few flaws in the floor. Those get nearly as hot as steam.
field flaw on nodes = random() < 0.06
var hot = cool
on z.min: T = if flaw then hot else cool
on z.max: T = lid

step {
  let was = steam
  T += ε/6*laplacian(T)
  T -= σ/2*T*(shift(lightness, z, 1) - shift(lightness, z, -1))
  let boiled = steam - was
  T -= η*sum(shift(boiled, a, 1) + shift(boiled, a, -1) for a in axes)
}
integrate to 300 step 1

# The heat that leaves through the lid, over what conduction alone would bring there.
let nusselt = -mean(dn(T), over = z.max)*n/(mean(T, over = z.min) - lid)
var carried = 0
var highest = 0
step {
  carried += nusselt
  highest = max(highest, max(steam*z))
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
every frame: draw T to "boiling_3d.gif" with surface, level = Tc
draw T to "boiling_3d.png" with surface, level = Tc, title = "{gain:.0f} times the heat flux of conduction"

# Bubbles reach the upper half, and bring their heat with them.
expect highest > n/2
expect gain > 2
