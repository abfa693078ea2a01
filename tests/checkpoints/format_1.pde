# format_1.ckpt is of this model, run with --to 0.5. Neither that file, nor a byte of this one, nor the data
# files beside them may ever change: they stand for what users have stored.
param n = 8
grid x in 0..2*pi cells n periodic
field u = sin(x)
field w on faces = cos(x)
var count = 0
var once = 0
dt(u) = -u
dt(w) = -2*w
integrate to 1 with dopri5(tolerance = 1e-10)
at 0.25: once += 1
every 0.125 {
  count += 1
  save count to "format_1.csv"
  save u, w to "format_1.nc"
  draw u to "format_1.gif" with image
  draw count to "format_1.png"
}
expect u == sin(x)*exp(-t) within 1e-8
expect w == cos(x)*exp(-2*t) within 1e-8
expect count == 1 + 8*t
expect once == 1
