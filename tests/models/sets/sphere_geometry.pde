# Counts, sizes and normals of the unit sphere.
mesh sphere(4)
expect count(vertices) - count(edges) + count(triangles) == 2
expect count(triangles) == 20*4^4 and count(hinges) == count(edges)
expect norm(position) == 1 within 1e-15
expect sum(f.area for f in triangles) == 4*pi within 0.02
field share = area
expect sum(share) == sum(area) within 1e-12
expect integral(z^2) == 4*pi/3 within 0.01
expect mean(z^2) == 1/3 within 1e-12
expect normal == position within 1e-14
expect min(dot(f.normal, f.position) for f in triangles) > 0.99
expect sum(dot(f.normal, f.a.position)*f.area/3 for f in triangles) == 4*pi/3 within 0.01
expect sum(h.area for h in hinges) == 3*sum(area) within 1e-11
expect div(position) == 2 within 1e-12
field valence = sum(1 for e in incident(edges))
expect sum(valence == 5) == 12 and max(valence) == 6
