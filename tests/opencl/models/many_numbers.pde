# More numbers than a kernel takes as arguments. The sum is that of k*(k + x) for k from 1 to 40.
param p = 1
grid x in 0..1 cells 8
def four(k) = p*k*(p*k + x) + p*(k + 1)*(p*(k + 1) + x) + p*(k + 2)*(p*(k + 2) + x) + p*(k + 3)*(p*(k + 3) + x)
def twenty(k) = four(k) + four(k + 4) + four(k + 8) + four(k + 12) + four(k + 16)
field u = twenty(1) + twenty(21)
expect u == 22140 + 820*x within 1e-9
