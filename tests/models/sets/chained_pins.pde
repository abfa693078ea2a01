# A pin that follows another pin is up to date, whichever field is declared first.
particles dust count 3
field u on dust
field v on dust
var w = 0
on dust where index == 0 { u = v; v = w }
at start {
  w = 5
  expect sum(u) == 5
}
