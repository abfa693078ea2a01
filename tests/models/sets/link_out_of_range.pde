# exit: 2
# says: at index 2 this joins 3, but the dust are numbered from 0 to 2
particles dust count 3
links rods on dust joining index, index + 1
