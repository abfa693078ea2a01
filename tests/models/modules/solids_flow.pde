import solids
let turn = rotation_matrix(quaternion([1, 2, 3], 1))
let frame = rotation_matrix(quaternion([2, -1, 0], 2))
def pulled(strain) = turn*diag(1.1*exp(strain*[1, -0.5, -0.5]))*frame

# In tension the stress is 3 mu times that strain, so this yields at 0.02.
def after_yield(F) = F*von_mises_flow(F, 100, 6)
expect after_yield(pulled(0.019)) == pulled(0.019) within 1e-14
expect after_yield(pulled(0.3)) == pulled(0.02) within 1e-14
expect after_yield(pulled(-0.3)) == pulled(-0.02) within 1e-14
expect von_mises_flow(identity(3), 100, 0) == identity(3)
expect det(von_mises_flow(diag([1, 2, 0]), 100, 6)) == 1 within 1e-9
expect det(after_yield(diag([1, 2, -1]))) == -2 within 1e-13

let packed = turn*diag([1.5, 1.001, 0.5])*frame
expect packed*snow_flow(packed) == turn*diag([1.0075, 1.001, 0.975])*frame within 1e-14

# Held at a fixed shape, the strain fades as exp(-t/2), whatever the step.
var memory = identity(3)
var rest = 1
step {
  memory = memory*maxwell_flow(pulled(0.3)*memory, dt, 2)
  rest = relaxed(rest, 3, dt, 2)
}
integrate to 3 step 0.5
expect pulled(0.3)*memory == pulled(0.3*exp(-1.5)) within 1e-13
expect rest == 3 - 2*exp(-1.5) within 1e-14

expect [yielded_length(1, length, 0.25) for length in [0.6, 1.2, 2.5]] == [0.8, 1, 2] within 1e-15
