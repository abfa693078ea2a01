# A value and a slope in one block hold together. Timoshenko's clamped square sags by 0.00126 at its middle.
mesh rectangle(1, 1, 32, 32)
field w
solve w: laplacian(laplacian(w)) = 1
on boundary { w = 0; dn(w) = 0 }
expect max(w) == 0.001265 within 1.3e-5
