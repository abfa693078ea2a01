# Conditions hold face by face, so a linear function meets them exactly at edges and corners too.
mesh box(1, 0.5, 0.25, 4, 3, 2)
param K = [[2, 1, 0], [1, 3, 1], [0, 1, 2]]
let exact = 1 + x + 2*y + 3*z
field cooled
field fed
field skewed
solve cooled: laplacian(cooled) = 0
solve fed: laplacian(fed) = 0
solve skewed: div(K*grad(skewed)) = 0
on boundary: 2*dn(cooled) + 3*cooled = 2*dot([1, 2, 3], normal) + 3*exact
on boundary where normal.x > 0.9: dn(fed) = 1
on boundary: dot(K*grad(skewed), normal) = dot(K*[1, 2, 3], normal)
on boundary where x < 0.01 { fed = 0; skewed = exact }
expect cooled == exact within 1e-7
expect fed == x within 1e-7
expect skewed == exact within 1e-7
expect integral(dot(position, normal), over = boundary) == 3/8 within 1e-13

# A test of the position takes whole faces, and each side of an `or` takes its own.
expect integral(if x == 1 then 1 else 0, over = boundary) == 0.125 within 1e-14
expect integral(x == 0 or y == 0 or y == 0.5, over = boundary) == 0.625 within 1e-14
expect integral(not x > 0.999, over = boundary) == 1.625 within 1e-14
