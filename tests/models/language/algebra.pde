# Vectors, matrices and comprehensions, of states so that nothing is worked out while compiling.
var v = [1, 2, 3]
var m = [[1, 2], [3, 4]]
var k = 2

expect m*m == [[7, 10], [15, 22]] and m*[1, 1] == [3, 7] and [1, 1]*m == [4, 6]
expect det(m) == -2 and trace(m) == 5 and transpose(m)[0] == [1, 3] and m[1, 0] == 3
expect inverse(m) == [[-2, 1], [1.5, -0.5]] and diag(m) == [1, 4] and diag([1, 1]) == identity(2)
expect dot(v, v) == 14 and dot(m, m) == 30 and norm([3, 4]*k) == 10
expect cross(v, [0, 0, 1]) == [2, -1, 0] and cross([1, 0], [0, k]) == 2
expect outer([1, k], v) == [[1, 2, 3], [2, 4, 6]] and hadamard(v, v) == [1, 4, 9]
expect max(v, 2) == [2, 2, 3] and min(k, 5, 1) == 1 and abs(-v) == v
expect v.z == 3 and v[k] == 3
expect components(m) == [1, 2, 3, 4] and reshape([4, 3, 2, 1], like = m) == [[4, 3], [2, 1]]

expect [j^2 for j in 0..3 where j != 2] == [0, 1, 9]
expect [[i*j for j in 1..2] for i in 1..2] == [[1, 2], [2, 4]]
expect sum(i*j for i in 1..3 for j in 1..i) == 25 and product(j for j in 1..5) == 120
expect sum(row for row in m) == [4, 6] and mean(c for c in v where c > 1) == 2.5
expect [if j < 2 then v[j + 1] else 0 for j in 0..2] == [2, 3, 0]
