# Normals across periodic seams: of a tile of sea, which goes on, and of a torus, which closes.
import waves
grid x in 0..2*pi cells 48 periodic, y in -pi..pi cells 48 periodic
option order = 4

expect parametric_normal([x, y, 0]) == [0, 0, 1] within 1e-12

let sea = gerstner([wave(0.2, 2*pi, phase = 1), wave(0.1, 2*pi, heading = pi/2, phase = 2)])
let exact = cross([1 - 0.2*sin(x + 1), 0, 0.2*cos(x + 1)], [0, 1 - 0.1*sin(y + 2), 0.1*cos(y + 2)])
field stored = sea
field mesh_points on nodes = sea
expect parametric_normal(sea) == exact/norm(exact) within 1e-5
expect parametric_normal(stored) == exact/norm(exact) within 1e-5
expect parametric_normal(mesh_points) == exact/norm(exact) within 1e-5

let outward = [cos(x + 1)*cos(y), sin(x + 1)*cos(y), sin(y)]
let torus = 3*[cos(x + 1), sin(x + 1), 0] + outward
expect parametric_normal(torus) == outward within 1e-10
expect parametric_normal(1e6*torus) == outward within 1e-10
expect parametric_normal(1e-3*torus) == outward within 1e-10
