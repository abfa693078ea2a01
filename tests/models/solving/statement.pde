# An implicit step written out, with a block's let and a local in the equation.
grid x in 0..1 cells 32
field u = sin(pi*x)
on boundary: u = 0
step {
  let old = u
  var h = dt
  solve u: u - h*dxx(u) = old
}
integrate to 0.5 step 0.1
expect u == sin(pi*x)/(1 + 0.1*(2*sin(pi*dx/2)/dx)^2)^5 within 1e-10
