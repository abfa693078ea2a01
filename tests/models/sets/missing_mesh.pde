# exit: 3
# says: cannot read
mesh "nowhere.obj"
print count(vertices)
