# What a slope lets in is all found inside.
mesh box(1, 1, 2, 3, 3, 5)
field T
dt(T) = laplacian(T)
on boundary: dn(T) = 2*t
integrate to 0.5
expect integral(T) == 10*t^2 within 1e-9
