# The stable step allows for a value on the wall that follows another field.
grid x in 0..1 cells 32
field a on nodes = 1 + cos(pi*x)
field b on nodes = 1 + cos(pi*x)
dt(a) = dxx(a)
dt(b) = 2*dxx(b)
on boundary { a = b; 2*dn(b) = -dn(a) }
integrate to 2 with rk4
expect [a, b] == [1, 1] within 1e-5
