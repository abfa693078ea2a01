# exit: 2
# says: first derivatives only
grid x in 0..1 cells 16 mapped x + x^2
field w = x
dt(w) = -dxxxx(w)
on boundary { w = 0; dxx(w) = 0 }
integrate to 1e-6
