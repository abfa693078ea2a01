# exit: 2
# says: at index 1 this joins 1 to itself
particles dust count 3
links rods on dust joining index, 2 - index
