# A value and a slope on one wall keep order 4, so the wall's polynomial is a quartic and has no cubic's error.
option order = 4
grid x in 0..1 cells 32
field w = x^2*(1 - x)^2
on boundary { w = 0; dn(w) = 0 }
expect dx(w) == 2*x*(1 - x)*(1 - 2*x) within 1e-4
