# exit: 2
# errors: 3
# says: an imported file holds only declarations
import "parts/with_statement.pde"
# says: unknown name '_secret'
print _secret
# says: --set: the model has no param '_secret'
# test with: --set _secret=2
