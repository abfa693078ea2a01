# Each construct is refused where it stands, and what depends on it stays quiet.
# exit: 2
# errors: 1
# says: the module 'solids' is not supported yet
import solids
