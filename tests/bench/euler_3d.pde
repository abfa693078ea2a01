# A blast in three dimensions by WENO. The benchmark times only its compilation.
param n = 32
param γ = 1.4
grid x in -1..1 cells n, y in -1..1 cells n, z in -1..1 cells n

field q = if norm(position) < 0.4 then [1, 0, 0, 0, 2.5] else [0.125, 0, 0, 0, 0.25]
let v = [q[1], q[2], q[3]]/q[0]
let p = (γ - 1)*(q[4] - q[0]*dot(v, v)/2)
let c = sqrt(γ*p/q[0])
def F(a) = v[a]*q + p*[0, identity[a].x, identity[a].y, identity[a].z, v[a]]

dt(q) = -sum(diff(flux(F(a), q, abs(v[a]) + c, scheme = weno5), a) for a in axes)
on boundary: dn(q) = [0, 0, 0, 0, 0]

integrate to 0.1 step 0.3*dx/max(norm(v) + c) with ssprk3
print integral(q[0])
