# Near rest, the forces are small beside the rounding of identity + grad(u), and the stages must still converge.
# never says: in pieces
import solids
grid x in 0..1 cells 16, y in 0..1 cells 4 periodic
field u = [1e-6*sin(2*pi*x), 0]
dt(u) = -variation(integral(neo_hookean(identity + grad(u), 1, 2)), u)
on boundary: u = [0, 0]
integrate to 0.5 step 0.01 with backward_euler
expect max(norm(u)) < 1e-13
