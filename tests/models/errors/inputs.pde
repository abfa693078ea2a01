# Mistakes in load and lookup that show without the files.
# exit: 2
# errors: 6
grid x in 0..1 cells 8
# says: a file's name is a string, in double quotes
field a = load(3)
# says: a file is read once, before the run, so a file's name cannot change
at start: a = load("frame_{steps}.png")
# says: the frame must be a whole number
field b = load("f.nc", "u", frame = 0.5)
# says: what stands for a missing value must be finite
field c = load("f.nc", missing = inf)
# says: 'lookup' lacks its argument 'key'
field d = lookup("f.csv", "k")
# says: for a shape from a file, mask the equations
exclude rock where load("mask.png") > 0.5
