# A field without conditions keeps its derivatives up to the walls of a stretched axis.
grid y in 0..1 cells 64 mapped y^2
field u = sin(y)
expect dy(u) == cos(y) within 5e-4
expect dyy(u) == -sin(y) within 2e-3
