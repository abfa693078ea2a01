# Long steps do not pass over a narrow pulse in t, however it is written.
var slow = 1
var gauss = 1
var train = 1
var window = 1
var tent = 1
dt(slow) = -0.01*slow
dt(gauss) = exp(-((t - 37.3)/0.05)^2)/(0.05*sqrt(pi))
dt(train) = 1/cosh((t % 20 - 5)/0.01)^2/0.02
dt(window) = (tanh((t - 71)/0.01) - tanh((t - 71.1)/0.01))/0.2
dt(tent) = max(0, 1 - abs(t - 93.3)/0.05)/0.05
integrate to 100 with dopri5
expect [gauss, train, window, tent] == [2, 6, 2, 2] within 1e-4
