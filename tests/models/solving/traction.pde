# A plate in tension, with tractions on two walls: the strain is uniform.
param E = 2e11; param nu = 0.3
param mu = E/2/(1+nu); param la = E*nu/(1-nu^2)
grid x in 0..1 cells 12, y in 0..1 cells 12
field u = [0, 0]
let eps = (grad(u) + transpose(grad(u)))/2
let S = 2*mu*eps + la*trace(eps)*identity
solve u: div(S) = 0
on x.min { u.x = 0; dn(u.y) = 0 }
on y.min { u.y = 0; dn(u.x) = 0 }
on x.max: S*normal = [1e6, 0]
on y.max: S*normal = [0, 0]
expect u == 1e6/E*[x, -nu*y] within 1e-12
