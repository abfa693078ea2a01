# At a high order, a value is doubtful where the flow leaves, and fine where it comes in.
# says: a given value of 'leaving' can set off a growing mode where the flow leaves
# never says: value of 'entering'
option order = 4
grid x in 0..1 cells 16
field entering
field leaving
dt(entering) = -advect(entering, [1])
dt(leaving) = -advect(leaving, [1])
on x.min: entering = 0
on boundary: leaving = 0
integrate to 0.01 step 0.01
