grid x in 0..1 cells 4, y in 0..1 cells 4
field a = load("photo.png")
field b = load("photo.jpg")
field c = load("array.npy", frame = 0)
field d = load("matrix.csv")
field e = load("points.csv", "u")
print sum(a), sum(b), sum(c), sum(d), sum(e), lookup("table.csv", "flux", 0.5)
