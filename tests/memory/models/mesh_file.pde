param file = "quads.msh"
mesh file
print count(vertices), count(triangles), sum(e.length for e in edges)
