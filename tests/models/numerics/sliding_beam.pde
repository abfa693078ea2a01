# Two odd derivatives on a wall mirror the field, so a cosine is a mode of the grid too.
grid x in 0..1 cells 16
field w = cos(pi*x)
on boundary { dn(w) = 0; dxxx(w) = 0 }
expect dxxxx(w) == (2*sin(pi*dx/2)/dx)^4*cos(pi*x) within 1e-8
