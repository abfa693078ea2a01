mesh rectangle(1, 1, 3, 3)
field pos = position
field u = x*y
let E = sum(10*(norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges)
dtt(pos) = -diff(E, pos) + [0, 0, -1]
on vertices where y == 0: pos = position
solve u: laplacian(u) - u = x
integrate to 0.1 step 0.1 with backward_euler
print "{mean(pos.z):.6f} {mean(u):.6f}"
