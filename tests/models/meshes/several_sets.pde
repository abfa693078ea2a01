# Unknowns on points, on links, on the grid and a var, all at once: a current of 2 through resistors of 1, 2, 3...
grid x in 0..1 cells 30
particles nodes count 20
links wires on nodes joining index, index + 1 where index < 19
field volts on nodes
field amps on wires
field heat
var drop = 0
let work = sum(w.amps*(w.a.volts - w.b.volts) for w in wires)
solve drop, heat, amps, volts {
  diff(work, volts) = if index == 19 then -2 else 0
  (index + 1)*amps = a.volts - b.volts
  dxx(heat) = 0
  drop = -sum(if index == 19 then volts else 0)
}
on nodes where index == 0: volts = 0
on x.min: heat = 0
on x.max: heat = drop
expect amps == 2 within 1e-8
expect volts == -index*(index + 1) within 1e-7
expect heat == 380*x within 1e-6
