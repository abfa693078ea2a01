# Symbols pasted from a paper are met with what to type.
# exit: 2
# errors: 7

# says: write the keyboard's '-'
let a = 1 − t

# says: write '*'
let b = 2 × t

# says: write '^2'
let c = t²

# says: write laplacian(u)
dt(u) = ∇²u

# says: a derivative is written dt(u)
q' = -q

# says: these quotes are curly
print “done”

# says: U+2603
let d = 1 ☃ 2
