grid like "classic.nc"
field u = load("classic.nc")
print sum(u)
