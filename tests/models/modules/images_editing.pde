# Editing by gradients, on pictures for which the differences are exact.
import images
grid x in 0..16 cells 16, y in 0..12 cells 12
let region = norm(position - [8, 6]) < 4

# A source that differs from the target by a harmonic function gives the target back.
field target = [sin(x/2), x*y/50, cos(y)]
field source = target + [1, x/5, (x^2 - y^2)/100]
field cloned = source
solve cloned: guided(cloned, grad(source), target, region) = 0
on boundary: dn(cloned) = [0, 0, 0]
expect cloned == target within 1e-8

field saddle = if region then 0 else x^2 - y^2
field mended
solve mended: filled(mended, saddle, region) = 0
on boundary: dn(mended) = 0
expect mended == x^2 - y^2 within 1e-6

field first = [3*x - y, x + 2*y]
field second = [x + 2*y, y - 4*x]
expect mixed_gradient(first[0], second[0]) == [3, 2] within 1e-12
expect mixed_gradient(first, second) == [[3, 2], [-4, 2]] within 1e-12

# The slopes are compared between neighbours, so that even the finest detail is kept.
field checks = (floor(x) + floor(y)) % 2
field gentle = x/10
field mixed
solve mixed: guided(mixed, mixed_gradient(gentle, checks), checks, region) = 0
on boundary: dn(mixed) = 0
expect mixed == checks within 1e-8
