# Quaternions, distances, and what contact does to points.
import solids
let quarter = quaternion([0, 0, 2], pi/2)
let third = quaternion([1, 1, 1], 2*pi/3)
expect rotation_matrix(3*quarter)*[1, 0, 0] == [0, 1, 0] within 1e-15
expect rotation_matrix(third) == [[0, 0, 1], [1, 0, 0], [0, 1, 0]] within 1e-15
expect quaternion_times([0, 1, 0, 0], [0, 0, 1, 0]) == [0, 0, 0, 1]
expect rotation_matrix(quaternion_times(third, quarter)) == rotation_matrix(third)*rotation_matrix(quarter) within 1e-15
expect quaternion_times(third, quaternion_conjugate(third)) == [1, 0, 0, 0] within 1e-15
expect box_inertia(12, [1, 2, 3]) == diag([13, 10, 5])
expect angular_velocity(quarter, [6, 6, 6], diag([1, 2, 3])) == [3, 6, 2] within 1e-14

expect sphere_distance([4, 5], [1, 1], 2) == 3
expect plane_distance([7, 7, -1], [0, 0, 1], [0, 0, 5]) == -2
expect [box_distance(p, [1, 0], [2, 4]) for p in [[5, 6], [1, -3], [1.5, 0.5], [2, 1]]] == [5, 1, -0.5, 0]
expect [capsule_distance(p, [0, 0], [2, 0], 1) for p in [[1, 3], [5, 4], [-0.5, 0]]] == [2, 4, -0.5]
expect capsule_distance([3, 4], [0, 0], [0, 0], 1) == 4

var inside = [0.8, 0.1]
let depth = box_distance(inside, [0, 0], [2, 2])
expect diff(contact_energy(depth, 10), inside) == [-2, 0] within 1e-14
expect diff(diff(contact_energy(depth, 10), inside), inside) == diag([10, 0])
expect contact_energy(0.3, 10) == 0 and contact_energy(0.3, 10, margin = 0.5) == 0.2 within 1e-15
expect push_out(inside, depth) == [1, 0.1]
expect bounce([-2, 3], inside, depth, restitution = 0.5, friction = 0.5) == [1, 1.5] within 1e-15
expect bounce([-2, 3], inside, depth, friction = 2) == [0, 0]
expect bounce([2, 3], inside, depth, friction = 2) == [2, 3]

grid x in 0..2 cells 8
field p = x*[0.6, 0.8]
at start: p = push_out(p, sphere_distance(p, [0, 0], 1))
expect p == max(x, 1)*[0.6, 0.8] within 1e-15
