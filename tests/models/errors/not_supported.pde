# Each construct is refused where it stands, and what depends on it stays quiet.
# exit: 2
# errors: 2
# says: 'svd' is not supported yet
let U, s, V = svd([[1, 0], [0, 1]])
print U*V
# says: the module 'solids' is not supported yet
import solids
