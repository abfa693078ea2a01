# Each element's energy against its closed form, after a rigid motion that must cost nothing.
import solids
def moved(p) = rotation_matrix(quaternion([1, -2, 3], 2))*p + [5, 6, -7]
param mu = 3
param lambda = 7

expect spring_energy(moved([0, 0, 0]), moved([3, 4, 0]), 2, 10) == 45 within 1e-12

# Points on a circle of radius 2 have the energy EI/(2 R^2) for each unit of length.
def on_circle(a) = 2*[cos(a), sin(a)]
let chord = norm(on_circle(0.3) - on_circle(0))
expect strand_energy(on_circle(0), on_circle(0.3), on_circle(0.6), chord, 5) == 5/8*chord within 1e-13

# A triangle of area 3, under a linear map.
param A = [1, 1, 0]
param B = [3, 2, 0]
param C = [1, 4, 0]
def membrane(F) = membrane_energy(moved(F*A), moved(F*B), moved(F*C), A, B, C, mu, lambda)
def woven(F) = woven_energy(moved(F*A), moved(F*B), moved(F*C), A, B, C, 10, 4, warp = [2, 0, 1])
expect membrane(identity(3)) == 0 and woven(identity(3)) == 0 within 1e-25
expect membrane(diag([2, 1, 1])) == 3*(mu + lambda/2)*1.5^2 within 1e-12
expect woven(diag([2, 0.5, 1])) == 3*10/2*(1 + 0.25) within 1e-12
expect woven([[1, 0.6, 0], [0, 0.8, 0], [0, 0, 1]]) == 3*4/2*0.6^2 within 1e-12
expect membrane_energy([0, 0], [2, 0], [0, 1], [0, 0], [1, 0], [0, 1], mu, 0) == mu/2*1.5^2 within 1e-13

# A hinge of length 2 between wings of height 1/2. It has a stiffness when flat, where acos would give NaN.
var fold = 0
def wing(angle) = [1.5, -cos(angle)/2, -sin(angle)/2]
def hinge(angle, rest) = hinge_energy(moved([0, 0, 0]), moved([2, 0, 0]), moved([0.3, 0.5, 0]), moved(wing(angle)),
                                      [0, 0, 0], [2, 0, 0], [0.3, 0.5, 0], wing(rest), 3)
expect dihedral_angle([0, 0, 0], [2, 0, 0], [0, 1, 0], wing(2.5)) == 2.5 within 1e-14
expect hinge(0.7, 0.7) == 0 within 1e-25
expect hinge(-0.3, 0.7) == 6 and hinge(-3, 3) == 6*(2*pi - 6)^2 within 1e-12
expect diff(hinge(fold, 0), fold) == 0 and diff(hinge(fold, 0), fold, 2) == 12 within 1e-12

param D = [2, 2, 5]
param M = [[1, 2, 0], [0.5, -1, 3], [0, 1, 1]]
expect tet_volume(A, B, C, D) == 5 within 1e-14
expect tet_deformation(M*A, M*B, M*C, M*D, A, B, C, D) == M within 1e-14
let rigid = tet_deformation(moved(A), moved(B), moved(C), moved(D), A, B, C, D)
expect neo_hookean(rigid, mu, lambda) == 0 and corotated(rigid, mu, lambda) == 0 within 1e-13
expect corotated(rigid*diag([2, 1, -0.5]), mu, lambda) == mu*(1 + 1.5^2) + lambda/2*4 within 1e-12

# At rest there is no stress, and the stiffness is Hooke's, in 3D and in 2D.
var amount = 0
def hooke(G) = mu/2*dot(G + transpose(G), G + transpose(G)) + lambda*trace(G)^2
def check(density, R, G) {
  expect diff(density(R + amount*R*G, mu, lambda), amount) == 0 within 1e-12
  expect diff(density(R + amount*R*G, mu, lambda), amount, 2) == hooke(G) within 1e-11
}
at start {
  check(neo_hookean, rigid, M)
  check(corotated, rigid, M)
  check(neo_hookean, identity(2), [[1, 2], [-0.5, 3]])
  check(corotated, identity(2), [[1, 2], [-0.5, 3]])
}

# The textbook's way back to Young's modulus and Poisson's ratio.
let m = lame_mu(200, 0.3)
let l = lame_lambda(200, 0.3)
expect m*(3*l + 2*m)/(l + m) == 200 and l/(2*(l + m)) == 0.3 within 1e-12
