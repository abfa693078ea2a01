# Radiative conduction. From 0, Newton's method would find a root whose sign alternates from cell to cell.
# says: starts near 512
grid x in 0..1 cells 50
field T
solve T: dx(T^3*dx(T)) = 0
on x.min: T = 300
on x.max: T = 400
expect T == (300^4 + (400^4 - 300^4)*x)^(1/4) within 0.05
