# After an element's dot, a word for its shape is not hidden by a number of the same name.
param length = 2
mesh rectangle(length, 1, 4, 2)
let area = sum(f.area for f in triangles)
expect area == 2 within 1e-14
expect max(e.length for e in edges) == sqrt(0.5) within 1e-14
