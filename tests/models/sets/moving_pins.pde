# A pin takes the elements that meet its condition at the start, and gives them its own speed.
particles dust count 4
field pos on dust = [index, 0]
dtt(pos) = [1, -2]
on dust where pos.x < 1.5: pos.y = sin(t)
integrate to 3 step 0.01
expect pos.x == index + 4.5 within 1e-12
expect pos.y == if index < 2 then sin(3) else -9 within 1e-12
expect dt(pos).y == if index < 2 then cos(3) else -6 within 1e-12
