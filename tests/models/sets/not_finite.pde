# exit: 3
# says: 'm' became infinite in its first value, at index 21 of the dust
particles dust count 30
field m on dust = 1/(index - 21)
