# Imported code sees its own file's names, whatever the model declares; --set reaches its params.
# test with: --set stiffness=5
import "parts/material.pde"
param _hidden = 1000

var q = 1
dt(q) = force(q)
integrate to 0.02 step 0.01 with ralston

# Every two-stage method of order 2 multiplies by 1 + z + z^2/2.
expect q == (1 - 0.15 + 0.15^2/2)^2 within 1e-14
