# A product needs its '*'.
# exit: 2
# errors: 5

# says: a product is written 2*x
let a = 2x

# says: a product is written 2*pi
let b = 2 pi

# says: a product is written (...)*(...)
let c = (a + b)(a - b)

# says: and a call sin(x)
let d = sin x

# says: and a method 'with rk4'
integrate to 1 rk4
