# Across a spherical grid's plane lies the longitude, whose scale is r sin(theta).
grid spherical r in 1..2 cells 32, theta in 0..pi cells 32
field psi = r*sin(theta)
expect curl(psi) == [2*cos(theta), -2*sin(theta)] within 1e-2
