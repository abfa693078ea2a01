# A linear equation with a nonlinear wall: the profile is the line whose end has T + T^4 = 18.
grid x in 0..1 cells 16
field T = 5
solve T: dxx(T) = 0
on x.min: T = 18
on x.max: -dn(T) = T^4
expect T == 18 - 16*x within 1e-8
