# A bar on rollers is pulled at one end. Its sides are free, so it narrows by Poisson's ratio.
mesh box(1, 0.5, 0.5, 4, 2, 2)
field u = [0, 0, 0]
let strain = (grad(u) + transpose(grad(u)))/2
let stress = 2*strain + trace(strain)*identity(3)   # Young's modulus is 2.5, and the ratio 0.25
solve u: div(stress) = 0
on boundary where x > 0.99: stress*normal = [1, 0, 0]
on boundary where x < 0.01: u.x = 0
on boundary where y < 0.01: u.y = 0
on boundary where z < 0.01: u.z = 0
expect u == [x, -y/4, -z/4]/2.5 within 1e-7
