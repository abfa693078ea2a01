# A comparison with NaN fails under `not` too, even when the NaN is made of plain numbers.
# exit: 1
# errors: 1
expect not (0/0 > 1)
expect not (0 > 1)
