# A wave on a real surface keeps its energy.
mesh "../../../examples/meshes/data/fish_low_resolution.obj"
field h = exp(-50*norm(position - [max(x), 0, 0])^2) + y
dtt(h) = laplacian(h)
integrate to 2 step 2e-4 with verlet
let energy = integral(dt(h)^2 - h*laplacian(h))/2
var initial = energy
every 0.5: expect energy/initial == 1 within 5e-7
expect count(vertices) == 945 and count(triangles) == 1886
