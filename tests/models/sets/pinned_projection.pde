# The least move that gives a sum falls evenly on the points that are free.
particles dust count 5
field u on dust = 0
at start { project u: sum(u) = 7 }
on dust where index == 0: u = 1
expect u == if index == 0 then 1 else 1.5 within 1e-10
