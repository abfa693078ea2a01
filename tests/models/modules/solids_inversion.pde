# A free tetrahedron of each material starts inside out, and finds its shape again in implicit steps.
import solids
param rest = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
param inverted = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0.2, 0.1, -0.6]
def corner(q, k) = [q[3*k + i] for i in 0..2]
def deformation(q) = tet_deformation(corner(q, 0), corner(q, 1), corner(q, 2), corner(q, 3),
                                     rest[0], rest[1], rest[2], rest[3])

var rubber = inverted
var jelly = inverted
dtt(rubber) = -diff(neo_hookean(deformation(rubber), 10, 40), rubber)/6 - dt(rubber)
dtt(jelly) = -diff(corotated(deformation(jelly), 10, 40), jelly)/6 - dt(jelly)
integrate to 40 step 0.1 with backward_euler

def check(F) {
  expect det(F) == 1 within 1e-6
  expect transpose(F)*F == identity(3) within 1e-6
}
at end {
  check(deformation(rubber))
  check(deformation(jelly))
}
