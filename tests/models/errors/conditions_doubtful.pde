# errors: 0
# never says: the conditions for 'a' and 'b'
grid x in 0..1 cells 8
field conductivity = 1 + x
field u = x
field v = 1
field a = x
field b = 1
dt(u) = dxx(u)
dt(v) = dxx(v)
dt(a) = dxx(a)
dt(b) = dxx(b)
on boundary { u = 0; v = 0 }

# says: this is a condition for 'conductivity', which is named first
on x.min: conductivity*u = 1

# says: the conditions for 'u' and 'v' each need what the other gives
on x.max { u = 2*v + 1; v = 2*u }

# Two layers in contact, and an exchange between them, are no circles.
on x.min { a = b; dn(b) = -dn(a) }
on x.max { dn(a) = b - a; dn(b) = a - b }
integrate to 0.001
