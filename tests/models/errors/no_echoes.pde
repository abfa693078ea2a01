# Each of these is one mistake, however much depends on it.
# exit: 2
# errors: 5

# says: 'rate' is not declared
rate = 3
print rate, 2*rate

# says: to define a function, start the line with def
wobble(a) = a^2
print wobble(2)

print unheard_of + 1, 2*unheard_of
save a = 1 to "{unheard_of}"

# says: a time derivative is written dt(q)
var q = 1
dq/dt = -q
print dt(q), dtt(q)

# says: a field needs a grid
field u = 1
field v = x
dt(u) = laplacian(u)
on boundary: u = 0
