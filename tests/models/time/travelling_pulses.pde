# Each point is heated for a thousandth, at a time of its own, and a step could be a hundred times as long.
# never says: warning
grid x in 0..1 cells 20
field window; field pair; field product; field hat; field delayed
field delay = 0.3 + x^2
dt(window) = abs(x - t) < 0.0005
dt(pair) = t > x + 0.11 and t < x + 0.111
dt(product) = (t > x + 0.22)*(t < x + 0.221)
dt(hat) = max(0, 1 - abs(t - x - 0.33)/0.001)
dt(delayed) = (t - delay)^2 < 0.0005^2
integrate to 2
expect [window, pair, product, hat, delayed] == 0.001*[1, 1, 1, 1, 1] within 1e-6
