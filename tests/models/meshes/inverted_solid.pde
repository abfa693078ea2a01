# A block whose vertices start scrambled, with many tetrahedra inside out, finds its shape in whole steps.
# never says: in pieces
import solids
mesh box(1, 1, 1, 3, 3, 3)
field pos = [0.5 + 0.5*sin(40*index), y, -z]
let F = tet_deformation(a.pos, b.pos, c.pos, d.pos, a.position, b.position, c.position, d.position)
let E = sum(k.volume*neo_hookean(k.F, 1e3, 4e3) for k in tets)
dtt(pos) = -diff(E, pos)*64 - 10*dt(pos)
at start: expect min(det(k.F) for k in tets) < -1
integrate to 3 step 1/30 with backward_euler
expect transpose(F)*F == identity(3) within 1e-5
expect det(F) == 1 within 1e-5
