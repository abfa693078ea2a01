# says: 'x' starts again at its periodic seam
# never says: 'y' starts again
grid x in 0..1 cells 16 periodic, y in 0..1 cells 16 periodic
field p = sin(2*pi*x)
print max(norm(grad(p - 3*x/2)))

# These have no step at the seam.
expect dy(p + sin(2*pi*y)) == 2*pi*cos(2*pi*y) within 0.05
expect abs(dy(y - y^2)) < 1
