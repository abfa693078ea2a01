# One Laplace problem, by Jacobi's iteration and by multigrid. Try --sweep n=16,32,64 --stats: Jacobi's sweeps
# grow as n^2, and multigrid's iterations hardly at all.
# test with: --set n=16
param n = 64
grid x in 0..1 cells n, y in 0..1 cells n

field slow
field fast
on boundary { slow = 0; fast = 0 }
on y.max { slow = sin(pi*x); fast = sin(pi*x) }

solve fast with multigrid: laplacian(fast) = 0

# Each sweep puts every value at the mean of its four neighbours.
step: slow += dx^2/4*laplacian(slow)
integrate to inf step 1
let error = max(abs(slow - fast))
when error < 1e-6: stop

every n^2/16: draw slow to "jacobi.gif" with magma(range = 0..1)
draw fast to "laplace.png" with magma
print "Jacobi took {steps} sweeps, or {steps/n^2:.2f} n^2"

expect fast == sin(pi*x)*sinh(pi*y)/sinh(pi) within 1.5*dx^2
# The smoothest mode is the last to go. It starts at 1/pi, and each sweep multiplies it by cos(pi*dx).
expect steps == log(1e-6*pi)/log(cos(pi*dx)) within 0.01*steps
