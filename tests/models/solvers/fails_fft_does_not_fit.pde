# exit: 2
# says: use 'with multigrid'
grid x in 0..1 cells 32, y in 0..1 cells 32
field u
solve u with fft: div((1 + x*y)*grad(u)) = 1
on boundary: u = 0
print max(u)
