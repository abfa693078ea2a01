# exit: 1
# says: expectation failed on the dust, at index 7 (failing points: 1)
particles dust count 30
field m on dust = index == 7
expect m == 0
