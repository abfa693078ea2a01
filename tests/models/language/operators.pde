# Precedence, floored remainders, and truth values as numbers.
expect 1/2 == 0.5 and -2^2 == -4 and 2^-1 == 0.5 and 2**3**2 == 512 and +3 == 3
expect -7 % 3 == 2 and 7 % -3 == -2 and [2.5, -0.25] % 1 == [0.5, 0.75]
expect (1 < 2) + (2 < 1) + (0 < 0.5 < 1) + (0 < 2 < 1) == 2
expect (1 + if 1 > 2 then 10 else 20 + 300) == 321
expect round(2.5) == 3 and round(-2.5) == -3 and sign(-3) == -1 and clamp(5, 0, 2) == 2

# What is left out has no effect, even when it is only known during the run.
var q = -1
expect (if q > 0 then log(q) else 7) == 7
expect sum(log(k) for k in 0..2 where k > q + 1) == log(2) within 1e-15

# Closed forms of half-integer order, and a Wronskian.
var z = 1.3
expect bessel_j(0.5, z) == sqrt(2/(pi*z))*sin(z) within 1e-13
expect bessel_y(0.5, z) == -sqrt(2/(pi*z))*cos(z) within 1e-13
expect bessel_i(0, z)*bessel_k(1, z) + bessel_i(1, z)*bessel_k(0, z) == 1/z within 1e-13
