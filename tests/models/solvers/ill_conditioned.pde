# Rounding keeps the residual large here, and hides an error that only refinement removes.
grid x in 0..1 cells 3000
field w
solve w: dxxxx(w) = 24
on x.min { w = 0; dn(w) = 0 }
on x.max { dxx(w) = 0; dxxx(w) = 0 }
expect w == x^2*(x^2 - 4*x + 6) within 1e-3
