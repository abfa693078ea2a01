# The biharmonic equation; Timoshenko gives 0.00126 for the middle.
grid x in 0..1 cells 96, y in 0..1 cells 96
field w
solve w: dxxxx(w) + 2*dxxyy(w) + dyyyy(w) = 1
on boundary { w = 0; dn(w) = 0 }
expect w(0.5, 0.5) == 0.001265 within 3e-6
